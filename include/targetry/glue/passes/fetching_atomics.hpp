#pragma once

#include <targetry/glue/session.hpp>
#include <targetry/glue/support/ir.hpp>

namespace targetry::glue {

/// targetry-fetching-atomics: for a relaxed operation, the BPF back end can choose the instruction
/// that fetches nothing, and then takes the operand for the old value. With an ordering it fetches.
inline void keep_fetched_values(llvm::Module& module, Session&) {
  for (llvm::Function& function : module)
    for (llvm::AtomicRMWInst* atomic : instructions_of<llvm::AtomicRMWInst>(function))
      if (!atomic->use_empty()) atomic->setOrdering(llvm::AtomicOrdering::SequentiallyConsistent);
}

}  // namespace targetry::glue
