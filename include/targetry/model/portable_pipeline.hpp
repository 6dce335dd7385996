#pragma once

#include <targetry/model/plan.hpp>

// What the targets share whose output is read by another optimizer, in the device's driver.
namespace targetry::detail {

/// Leaves vectorizing and loop rewriting to the driver. They would also make types, such as i65,
/// that the output cannot hold.
inline constexpr char portable_optimization[] =
    "cgscc(inline,function-attrs,function(sroa,early-cse,simplifycfg,"
    "instcombine<no-verify-fixpoint>)),globaldce,"
    "function(sccp,reassociate,loop-mssa(loop-rotate,licm),loop(loop-deletion,loop-unroll-full),"
    "sroa,gvn,dse,instcombine<no-verify-fixpoint>,adce,simplifycfg),globaldce";

/// Call it before adding the target's own lowering passes.
constexpr void configure_portable(auto& plan) {
  auto& rules = plan.rules = Rules::for_device();
  rules.missing_types = Types::bf16 | Types::wide_floats | Types::wide_integers;
  rules.moves_missing_types = rules.odd_types = false;
  rules.dynamic_stack = rules.indirect_calls = rules.recursion = false;
  rules.declared_shared_memory = false;
  rules.min_atomic_bits = 32;
  rules.function_features = FunctionFeatures::ignored;
  rules.instructions = {{"inline assembly", "call a built-in function"},
                        {"indirectbr", "use a switch"},
                        {"va_arg", "pass a fixed number of arguments"}};
  // The optimizer must not make up calls to the C library.
  plan.function_attributes.push_back({"no-builtins", ""});

  plan.pipeline[Stage::link].add("targetry-convergent");
  plan.library_pipeline.add("targetry-convergent");
  plan.pipeline[Stage::inlining].add("targetry-launch-bounds");
  if (plan.job.opt_level > 0) plan.pipeline[Stage::optimize] = Passes(portable_optimization);
  plan.pipeline[Stage::lower].add("targetry-traps,targetry-specific-spaces");
}

/// Leaves only the types and intrinsics that the rules allow. No optimization may follow.
inline constexpr char portable_types[] =
    "targetry-expand-memory,targetry-expand-intrinsics,targetry-split-aggregates,"
    "targetry-plain-vectors,targetry-plain-integers";

}  // namespace targetry::detail
