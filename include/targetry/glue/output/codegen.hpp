#pragma once

#include <targetry/glue/session.hpp>
#include <targetry/glue/support/ir.hpp>
#include <targetry/glue/support/recovery.hpp>

#include <llvm/Analysis/TargetLibraryInfo.h>
#include <llvm/IR/LegacyPassManager.h>
#include <llvm/Object/ObjectFile.h>
#include <llvm/PassInfo.h>
#include <llvm/PassRegistry.h>

namespace targetry::glue {

/// A back end's passes, less those that the plan skips. LLVM's only other way is global options.
class CodegenPasses final : public llvm::legacy::PassManager {
 public:
  explicit CodegenPasses(std::span<const std::string_view> skipped) {
    for (const std::string_view name : skipped)
      if (const llvm::PassInfo* info =
              llvm::PassRegistry::getPassRegistry()->getPassInfo(llvm::StringRef(name)))
        skipped_.insert(info->getTypeInfo());
  }

  void add(llvm::Pass* pass) override {
    if (skipped_.contains(pass->getPassID()))
      delete pass;
    else
      PassManager::add(pass);
  }

 private:
  llvm::SmallPtrSet<const void*, 32> skipped_;
};

/// The back end can drop a function, or call a runtime that is not there, without a word.
inline void confirm_output(const llvm::Module& module, llvm::StringRef code, Session& session) {
  const Plan& plan = session.plan;
  auto object = llvm::expectedToOptional(llvm::object::ObjectFile::createObjectFile({code, ""}));
  llvm::StringSet<> defined;
  if (object && (*object)->isELF()) {
    for (const llvm::object::SymbolRef& symbol : (*object)->symbols()) {
      const llvm::StringRef name = llvm::expectedToOptional(symbol.getName()).value_or("");
      if ((llvm::cantFail(symbol.getFlags()) & llvm::object::SymbolRef::SF_Undefined) == 0)
        defined.insert(name);
      else if (!plan.rules.undefined_symbols && !name.empty() &&
               module.getNamedValue(name) == nullptr)
        session.fail("the back end needs the runtime function '", name, "', which ", plan.name,
                     " lacks; avoid the operation that it stands for");
    }
  }
  for (const Kernel& kernel : session.artifact.kernels) {
    const llvm::Function* function = module.getFunction(kernel.symbol);
    const llvm::StringRef symbol = llvm::GlobalValue::dropLLVMManglingEscape(kernel.symbol);
    if (function == nullptr || function->isDeclaration() ||
        (!defined.empty() && !defined.contains(concat(symbol, plan.kernels.descriptor_suffix))))
      session.fail("the back end dropped the kernel '", kernel.name, '\'');
  }
}

inline std::string generate_code(llvm::Module& module, Session& session,
                                 llvm::CodeGenFileType type) {
  const Backend& backend = session.plan.backend;
  struct Output {
    llvm::SmallString<0> code;
    llvm::raw_svector_ostream stream{code};
  };
  const Guarded output(std::make_unique<Output>());
  // A machine that fails half-way is not used again.
  bool reusable = std::exchange(session.machine.reusable, false);
  if (backend.numbers_calls)
    for (llvm::Function& function : module)
      reusable &= llvm::none_of(llvm::instructions(function), as_real_call);
  {
    const Guarded passes(std::make_unique<CodegenPasses>(backend.skipped_passes));
    passes->add(new llvm::TargetLibraryInfoWrapperPass(session.machine.llvm->getTargetTriple()));
    if (session.machine.llvm->addPassesToEmitFile(*passes, output->stream, nullptr, type))
      session.fail("the back end for ", session.plan.name, " cannot write this kind of output");
    else
      passes->run(module);
  }
  if (session.failed()) return {};
  session.machine.reusable = reusable;
  confirm_output(module, output->code, session);
  return std::string(output->code);
}

}  // namespace targetry::glue
