#pragma once

#include <targetry/glue/output/annotation_table.hpp>
#include <targetry/glue/session.hpp>
#include <targetry/glue/support/annotations.hpp>
#include <targetry/glue/support/ir.hpp>
#include <targetry/glue/support/read_only.hpp>

namespace targetry::glue {

/// targetry-grid-constants: a by-value kernel argument that is only read stays in parameter space,
/// even if its address is passed on or selected. The back end would copy it to local memory.
inline void mark_grid_constants(llvm::Module& module, Session& session) {
  bool annotated = false;
  llvm::LLVMContext& context = module.getContext();
  for (llvm::Function* kernel : kernels_of(module)) {
    llvm::SmallVector<llvm::Metadata*> positions;
    for (llvm::Argument& argument : kernel->args()) {
      if (!argument.hasByValAttr() || !is_only_read(argument)) continue;
      if (annotates_grid_constants)
        positions.push_back(number_metadata(context, argument.getArgNo() + 1));
      else
        argument.addAttr(llvm::Attribute::get(context, "nvvm.grid_constant"));
    }
    if (positions.empty()) continue;
    annotate(*kernel, "grid_constant", llvm::MDNode::get(context, positions));
    annotated = true;
  }
  if (annotated) forget_annotations(module, session);
}

}  // namespace targetry::glue
