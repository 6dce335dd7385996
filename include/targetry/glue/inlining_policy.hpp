#pragma once

#include <targetry/glue/session.hpp>
#include <targetry/glue/support/ir.hpp>

#include <llvm/ADT/SCCIterator.h>
#include <llvm/Analysis/CallGraph.h>
#include <llvm/Analysis/InlineCost.h>
#include <llvm/Analysis/TargetTransformInfo.h>

namespace targetry::glue {

/// Which calls must be inlined, and why one cannot be.
class InliningPolicy {
 public:
  InliningPolicy(llvm::Module& module, const Session& session) : session_(session) {
    llvm::CallGraph graph(module);
    for (auto component = llvm::scc_begin(&graph); !component.isAtEnd(); ++component) {
      for (const llvm::CallGraphNode* node : *component) {
        llvm::Function* function = node->getFunction();
        if (function == nullptr || function->isDeclaration()) continue;
        callees_first_.push_back(function);
        if (component.hasCycle()) recursive_.insert(function);
      }
    }
  }

  llvm::ArrayRef<llvm::Function*> callees_first() const { return callees_first_; }
  bool is_recursive(const llvm::Function& function) const { return recursive_.contains(&function); }

  bool is_forced(const llvm::CallBase& call) const {
    // A launch wrapper is no kernel: its kernel stays apart unless the call is marked.
    const llvm::Function* callee = call.getCalledFunction();
    const bool launches =
        callee != nullptr && is_kernel(*callee) && is_launcher(*call.getFunction());
    return call.hasFnAttr(llvm::Attribute::AlwaysInline) ||
           (session_.plan.job.always_inline && !launches);
  }

  /// Empty if the call can be inlined.
  llvm::StringRef obstacle(const llvm::CallBase& call) {
    llvm::Function* callee = call.getCalledFunction();
    if (callee == nullptr)
      return named_callee(call) != nullptr ? "the call's type differs from the function's"
                                           : "the call is indirect";
    if (callee->isDeclaration()) return "it has no body";
    if (is_recursive(*callee)) return "it is recursive";
    if (callee->hasFnAttribute(missing_features_attribute) ||
        !has_features_of(*call.getFunction(), *callee))
      return "it needs features that the caller lacks";
    if (call.getAttributes().hasFnAttr(llvm::Attribute::NoInline))
      return "the call is marked noinline";
    if (author_forbids_inlining(*callee) &&
        !call.getAttributes().hasFnAttr(llvm::Attribute::AlwaysInline))
      return "it is marked noinline";
    if (callee->isInterposable()) return "it may be replaced at link time";
    const auto [viability, added] = viability_.try_emplace(callee);
    if (added)
      if (const llvm::InlineResult result = llvm::isInlineViable(*callee); !result.isSuccess())
        viability->second = result.getFailureReason();
    return viability->second;
  }

 private:
  bool has_features_of(const llvm::Function& caller, const llvm::Function& callee) const {
    return attribute_text(caller, "target-features") == attribute_text(callee, "target-features") ||
           session_.machine.llvm == nullptr ||
           session_.machine.llvm->getTargetTransformInfo(caller).areInlineCompatible(&caller,
                                                                                     &callee);
  }

  const Session& session_;
  std::vector<llvm::Function*> callees_first_;
  llvm::SmallPtrSet<const llvm::Function*, 4> recursive_;
  llvm::DenseMap<const llvm::Function*, llvm::StringRef> viability_;
};

}  // namespace targetry::glue
