#pragma once

#include <targetry/glue/session.hpp>
#include <targetry/glue/support/rewrite.hpp>

#include <llvm/Transforms/Scalar/SROA.h>

namespace targetry::glue {

/// targetry-flatten: inlines all into the kernels, whatever is marked `noinline`, and takes values
/// out of stack slots. Other passes call it when they cannot work across calls.
inline void flatten(llvm::Module& module, Session& session) {
  for (llvm::Function& function : definitions(module)) {
    drop_unoptimized_marks(function);
    function.removeFnAttr(llvm::Attribute::NoInline);
    for (llvm::CallBase* call : instructions_of<llvm::CallBase>(function)) {
      const llvm::Function* callee = call->getCalledFunction();
      if (callee == nullptr || callee->isDeclaration()) continue;
      call->removeFnAttr(llvm::Attribute::NoInline);
      call->addFnAttr(llvm::Attribute::AlwaysInline);
    }
  }
  session.run_passes("targetry-inline", module, session);
  if (session.failed()) return;
  for (llvm::Function& function : definitions(module))
    run_required(llvm::SROAPass(llvm::SROAOptions::PreserveCFG), function);
}

}  // namespace targetry::glue
