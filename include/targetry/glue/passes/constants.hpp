#pragma once

#include <targetry/glue/session.hpp>
#include <targetry/glue/support/locations.hpp>

#include <llvm/Analysis/ValueTracking.h>

namespace targetry::glue {

inline void define_constant(llvm::GlobalVariable& variable, std::uint32_t value) {
  if (!variable.getValueType()->isIntegerTy()) return;
  variable.setInitializer(llvm::ConstantInt::get(variable.getValueType(), value));
  variable.setConstant(true);
  variable.setExternallyInitialized(false);
  variable.setVisibility(llvm::GlobalValue::DefaultVisibility);
  variable.setComdat(nullptr);
  variable.setLinkage(llvm::GlobalValue::LinkOnceODRLinkage);
}

/// Answers the calls to a reflection function. The branches that they decide must go even at -O0,
/// because the other arms hold instructions of other chips.
inline void answer_reflection(llvm::Function& reflect, Session& session) {
  llvm::SetVector<llvm::Function*> changed;
  while (!reflect.use_empty()) {
    auto* call = llvm::dyn_cast<llvm::CallInst>(reflect.user_back());
    llvm::StringRef name;
    if (call == nullptr || call->arg_size() != 1 || !call->getType()->isIntegerTy() ||
        !llvm::getConstantStringInfo(call->getArgOperand(0)->stripPointerCasts(), name))
      return session.fail(where_used(reflect), reflect.getName(),
                          " must be called with a constant string");
    std::uint32_t value = 0;
    for (const LibraryConstant& constant : session.plan.library_constants)
      if (ref(constant.name) == name) value = constant.value;
    changed.insert(call->getFunction());
    llvm::replaceAndRecursivelySimplify(call, llvm::ConstantInt::get(call->getType(), value));
    if (llvm::is_contained(reflect.users(), call)) call->eraseFromParent();
  }
  reflect.eraseFromParent();
  for (llvm::Function* function : changed) fold_constant_branches(*function);
}

/// targetry-constants: gives code the job's values of the constants that device libraries test,
/// whatever the module or a library defined them as.
inline void resolve_constants(llvm::Module& module, Session& session) {
  for (const LibraryConstant& constant : session.plan.library_constants)
    if (llvm::GlobalVariable* variable = module.getNamedGlobal(ref(constant.name)))
      define_constant(*variable, constant.value);
  for (const std::string_view name : session.plan.reflection_functions)
    if (llvm::Function* reflect = module.getFunction(name)) answer_reflection(*reflect, session);
}

}  // namespace targetry::glue
