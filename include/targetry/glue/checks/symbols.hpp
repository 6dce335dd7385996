#pragma once

// The plan's rules about declarations and global variables.

#include <targetry/glue/libraries/prepare.hpp>
#include <targetry/glue/session.hpp>
#include <targetry/glue/support/locations.hpp>
#include <targetry/glue/support/odd_types.hpp>

namespace targetry::glue {

inline bool takes_intrinsic(const Rules& rules, llvm::Intrinsic::ID id) {
  return rules.generic_intrinsics.empty() ||
         detail::is_listed(rules.generic_intrinsics,
                           llvm::Intrinsic::getBaseName(id).split('.').second);
}

inline void check_intrinsic(const llvm::Function& intrinsic, Session& session) {
  const Plan& plan = session.plan;
  const llvm::StringRef name = intrinsic.getName();
  if (intrinsic.getIntrinsicID() == llvm::Intrinsic::not_intrinsic)
    return session.fail(where_used(intrinsic), name,
                        " is no intrinsic of LLVM " LLVM_VERSION_STRING "; check its spelling");
  if (!intrinsic.isTargetIntrinsic()) {
    if (!takes_intrinsic(plan.rules, intrinsic.getIntrinsicID()))
      session.fail(where_used(intrinsic), name, " is not available on ", plan.name,
                   "; write it with simpler operations");
    return;
  }
  const llvm::StringRef own =
      llvm::Triple::getArchTypePrefix(llvm::Triple(ref(plan.triple)).getArch());
  if (name.split('.').second.split('.').first != own &&
      !name.starts_with(concat("llvm.", plan.rules.more_intrinsics, '.')))
    return session.fail(where_used(intrinsic), name, " is an intrinsic of another target than ",
                        plan.name, "; use this target's, or the portable operations");
  for (const IntrinsicRule& rule : plan.rules.intrinsics)
    if (name.starts_with(rule.prefix) &&
        (rule.feature.empty() || !session.machine.has_feature(rule.feature)))
      return session.fail(where_used(intrinsic), name, " is not available on ", plan.name,
                          "; it needs ", rule.needs);
}

inline bool is_supplied_at_run_time(const llvm::GlobalValue& global, const Rules& rules) {
  const std::string_view name = global.getName();
  const auto is_prefix = [&](std::string_view prefix) { return name.starts_with(prefix); };
  return rules.undefined_symbols || llvm::is_contained(rules.runtime_symbols, name) ||
         llvm::is_contained(rules.runtime_sections, std::string_view(global.getSection())) ||
         llvm::any_of(rules.runtime_prefixes, is_prefix);
}

inline void check_undefined(const llvm::GlobalValue& global, Session& session) {
  const Plan& plan = session.plan;
  const llvm::StringRef name = global.getName();
  if (name.starts_with(operation_prefix))
    return session.fail(where_used(global), plan.name, " has no portable operation '", name, '\'');
  // Dynamic shared memory is declared, and sized at launch.
  if (is_supplied_at_run_time(global, plan.rules) ||
      (global.getAddressSpace() == plan.spaces.shared && plan.rules.declared_shared_memory))
    return;
  std::string advice = "define it, or link a library that does (--link)";
  LibrarySet* libraries = LibrarySet::of(session);
  for (const auto& [index, library] : llvm::enumerate(plan.libraries))
    if (libraries != nullptr && name.starts_with(library.symbol_prefix) &&
        !library.advice.empty() && !libraries->vendor(index))
      advice = concat(library.file, " was not found: ", library.advice);
  session.fail(where_used(global), "undefined ",
               llvm::isa<llvm::Function>(global) ? "function " : "variable ", readable_name(global),
               "; ", advice);
}

inline void check_variable(const llvm::GlobalVariable& variable, Session& session) {
  const Plan& plan = session.plan;
  const llvm::StringRef name = variable.getName();
  if (variable.isThreadLocal() && !plan.rules.thread_locals)
    session.fail(where_used(variable), "the thread_local variable ", readable_name(variable),
                 " is not supported on ", plan.name,
                 "; use a local variable, or an array indexed by thread");
  const unsigned space = variable.getAddressSpace();
  if (!plan.rules.global_variables && space != plan.spaces.constant &&
      space != plan.spaces.shared && !name.starts_with("llvm."))
    session.fail(where_used(variable), "the global variable ", readable_name(variable),
                 " is not supported on ", plan.name, "; make it a constant, or pass a buffer");
  if (llvm::Type* type = variable.getValueType(); !plan.rules.odd_types && is_odd_in_memory(type))
    session.fail(where_used(variable), "the variable ", readable_name(variable), " has the type ",
                 *type, ", which ", plan.name, " cannot store; ", plain_types_advice);
  if (!variable.hasInitializer()) return;
  const llvm::Constant* initializer = variable.getInitializer();
  if (variable.getAddressSpace() == plan.spaces.shared && !llvm::isa<llvm::UndefValue>(initializer))
    session.fail(where_used(variable), "the shared variable ", readable_name(variable),
                 " has an initializer, which the hardware would ignore; make it undef, and store "
                 "to it in the kernel");
  if (!plan.rules.constructors && (name == "llvm.global_ctors" || name == "llvm.global_dtors") &&
      !initializer->isNullValue() && initializer->getNumOperands() > 0)
    session.fail(name, " lists a constructor or destructor, which would never run on ", plan.name,
                 "; use constant initializers, or do that work in a kernel");
}

inline void check_symbols(const llvm::Module& module, Session& session) {
  for (const llvm::GlobalValue& global : module.global_values()) {
    const auto* function = llvm::dyn_cast<llvm::Function>(&global);
    if (const auto* variable = llvm::dyn_cast<llvm::GlobalVariable>(&global))
      check_variable(*variable, session);
    if (!global.isDeclaration() || global.use_empty()) continue;
    if (function != nullptr && function->isIntrinsic())
      check_intrinsic(*function, session);
    else
      check_undefined(global, session);
  }
}

}  // namespace targetry::glue
