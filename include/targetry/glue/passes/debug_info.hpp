#pragma once

#include <targetry/glue/session.hpp>

#include <llvm/IR/DebugInfo.h>

namespace targetry::glue {

/// targetry-debug-info: keeps only as much debug info as the job asks for.
inline void limit_debug_info(llvm::Module& module, Session& session) {
  if (session.plan.job.debug_info == DebugInfo::none) llvm::StripDebugInfo(module);
  if (session.plan.job.debug_info == DebugInfo::lines) llvm::stripNonLineTableDebugInfo(module);
}

}  // namespace targetry::glue
