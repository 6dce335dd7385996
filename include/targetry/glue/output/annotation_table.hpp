#pragma once

#include <targetry/glue/output/generator.hpp>

namespace targetry::glue {

/// Before LLVM 22, NVPTX keeps a module's annotations in a global table, by address, until it has
/// printed the module. It misses later ones, and the next module at that address would get the old.
/// Printing the module without its contents is the only way to clear them.
inline void forget_annotations(llvm::Module& module, Session& session) {
  if (!caches_nvvm_annotations || session.plan.kernels.bounds != KernelRules::Bounds::nvvm) return;
  llvm::Module aside("", module.getContext());
  const auto move_contents = [](llvm::Module& from, llvm::Module& to) {
    to.getFunctionList().splice(to.end(), from.getFunctionList());
    for (llvm::GlobalVariable& variable : llvm::make_early_inc_range(from.globals())) {
      variable.removeFromParent();
      to.insertGlobalVariable(&variable);
    }
    for (llvm::GlobalAlias& alias : llvm::make_early_inc_range(from.aliases())) {
      alias.removeFromParent();
      to.insertAlias(&alias);
    }
    for (llvm::NamedMDNode& node : llvm::make_early_inc_range(from.named_metadata())) {
      llvm::NamedMDNode* copy = to.getOrInsertNamedMetadata(node.getName());
      for (llvm::MDNode* operand : node.operands()) copy->addOperand(operand);
      node.eraseFromParent();
    }
  };
  move_contents(module, aside);
  CodeGenerator(*session.machine.llvm, {}, llvm::CodeGenFileType::AssemblyFile).run(module);
  move_contents(aside, module);
}

}  // namespace targetry::glue
