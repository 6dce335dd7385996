#pragma once

#include <targetry/glue/session.hpp>
#include <targetry/glue/support/ir.hpp>

#include <llvm/IR/IRBuilder.h>

namespace targetry::glue {

/// Makes an atomic relaxed, if the rules say that the back end would drop its ordering, and
/// returns the ordering that it had.
inline llvm::AtomicOrdering relax(llvm::Instruction& atomic, const AtomicRules& rules) {
  constexpr auto relaxed = llvm::AtomicOrdering::Monotonic;
  const auto exchange = [](auto* access) {
    const llvm::AtomicOrdering ordering = access->getOrdering();
    if (llvm::isStrongerThanMonotonic(ordering)) access->setOrdering(relaxed);
    return ordering;
  };
  if (auto* rmw = llvm::dyn_cast<llvm::AtomicRMWInst>(&atomic); rmw != nullptr && rules.fence_rmw)
    return exchange(rmw);
  if (auto* load = llvm::dyn_cast<llvm::LoadInst>(&atomic);
      load != nullptr && rules.fence_load_store)
    return exchange(load);
  if (auto* store = llvm::dyn_cast<llvm::StoreInst>(&atomic);
      store != nullptr && rules.fence_load_store)
    return exchange(store);
  auto* swap = llvm::dyn_cast<llvm::AtomicCmpXchgInst>(&atomic);
  if (swap == nullptr || !rules.fence_cmpxchg) return relaxed;
  const llvm::AtomicOrdering ordering = swap->getMergedOrdering();
  swap->setSuccessOrdering(relaxed);
  swap->setFailureOrdering(relaxed);
  return ordering;
}

/// targetry-atomic-fences: keeps the orderings that the back end would drop, as fences around a
/// relaxed access.
inline void fence_atomics(llvm::Module& module, Session& session) {
  const AtomicRules& rules = session.plan.atomics;
  for (llvm::Function& function : module) {
    for (llvm::Instruction& atomic : llvm::make_early_inc_range(llvm::instructions(function))) {
      if (!atomic.isAtomic()) continue;
      const llvm::SyncScope::ID scope =
          llvm::getAtomicSyncScopeID(&atomic).value_or(llvm::SyncScope::System);
      const auto fence = [&](llvm::Instruction* before, llvm::AtomicOrdering ordering) {
        llvm::IRBuilder<> builder(before);
        // Within one thread the compiler's order is enough, and it has finished reordering.
        if (scope == llvm::SyncScope::SingleThread) return;
        if (rules.fence_intrinsic.empty())
          builder.CreateFence(ordering, scope);
        else
          builder.CreateCall(
              module.getOrInsertFunction(rules.fence_intrinsic, builder.getVoidTy()));
      };
      if (const auto* own = llvm::dyn_cast<llvm::FenceInst>(&atomic)) {
        if (rules.fence_intrinsic.empty() && scope != llvm::SyncScope::SingleThread) continue;
        fence(&atomic, own->getOrdering());
        atomic.eraseFromParent();
        continue;
      }
      const llvm::AtomicOrdering ordering = relax(atomic, rules);
      const bool total = ordering == llvm::AtomicOrdering::SequentiallyConsistent;
      if (llvm::isReleaseOrStronger(ordering))
        fence(&atomic, total ? ordering : llvm::AtomicOrdering::AcquireRelease);
      if (llvm::isAcquireOrStronger(ordering) && !llvm::isa<llvm::StoreInst>(atomic))
        fence(atomic.getNextNode(), llvm::AtomicOrdering::AcquireRelease);
    }
  }
}

}  // namespace targetry::glue
