#pragma once

#include <targetry/model/pipeline.hpp>

namespace targetry {

/// Where a GPU target adds its own function passes to the tuned pipeline.
struct GpuPasses {
  std::string_view before_inlining{};
  std::string_view after_inlining{};
  std::string_view vectorize{};
  std::string_view last{};
};

/// The -O1 and -O2 pipeline of the GPU targets: the part of LLVM's that changes GPU code.
constexpr Passes tuned_gpu_pipeline(unsigned llvm_major, const GpuPasses& target) {
  constexpr std::string_view instcombine = "instcombine<no-verify-fixpoint>";
  Passes passes;
  if (!target.before_inlining.empty())
    passes.add("function(").text << target.before_inlining << ')';
  passes.add("globalopt,cgscc(inline,function-attrs,function(sroa,early-cse,simplifycfg")
          .add(instcombine)
          .text
      << "))";

  Passes scalar;
  scalar.add(target.after_inlining)
          .add("sroa,early-cse<memssa>,simplifycfg<switch-range-to-icmp>")
          .add(instcombine)
          .add("reassociate,loop-mssa(loop-rotate,licm<allowspeculation>,simple-loop-unswitch)")
          .add("loop(indvars,loop-unroll-full),sroa")
          .add("simplifycfg<forward-switch-cond;switch-range-to-icmp;")
          .text
      << (llvm_major >= 22 ? "switch-to-arithmetic;" : "")
      << "switch-to-lookup;no-keep-loops;hoist-common-insts;sink-common-insts>";
  scalar.add(target.vectorize)
      .add("loop-unroll<O2>,sroa<preserve-cfg>,infer-alignment")
      .add(instcombine)
      .add(target.last)
      .add(
          "div-rem-pairs,simplifycfg<switch-range-to-icmp;switch-to-lookup;speculate-"
          "unpredictables>");

  passes.add("globaldce,function(").text << scalar.text << "),globaldce";
  return passes;
}

}  // namespace targetry
