#pragma once

#include <targetry/glue/session.hpp>
#include <targetry/glue/support/ir.hpp>

namespace targetry::glue {

/// targetry-native-math: a library's `native_sin` and `native_cos` mean the hardware's
/// approximation but do not say so, and `targetry-math` would make them exact.
inline void mark_native_math(llvm::Module& module, Session& session) {
  const std::string prefix = concat(session.plan.math.prefix, "native_");
  for (llvm::Function& function : module) {
    if (!function.getName().starts_with(prefix)) continue;
    for (llvm::IntrinsicInst* call : instructions_of<llvm::IntrinsicInst>(function))
      if (call->getIntrinsicID() == llvm::Intrinsic::sin ||
          call->getIntrinsicID() == llvm::Intrinsic::cos)
        call->setHasApproxFunc(true);
  }
}

}  // namespace targetry::glue
