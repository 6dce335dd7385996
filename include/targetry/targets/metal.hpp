#pragma once

#include <targetry/model/portable_pipeline.hpp>

namespace targetry {
namespace detail::metal {

struct Release {
  unsigned macos;
  Version air;
  Version metal;
};
/// The newest AIR and language that each macOS takes.
inline constexpr Release releases[] = {{11, {2, 3}, {2, 3}}, {12, {2, 4}, {2, 4}},
                                       {13, {2, 5}, {3, 0}}, {14, {2, 6}, {3, 1}},
                                       {15, {2, 7}, {3, 2}}, {26, {2, 8}, {4, 0}}};

// targetry-air-kernels turns each `air.input.` function into an argument of the kernel.
inline constexpr char operations[] = R"(
define i32 @targetry.thread_id(i32 %dimension) alwaysinline {
  %all = call <3 x i32> @air.input.thread_position_in_threadgroup()
  %value = extractelement <3 x i32> %all, i32 %dimension
  ret i32 %value
}
define i32 @targetry.block_id(i32 %dimension) alwaysinline {
  %all = call <3 x i32> @air.input.threadgroup_position_in_grid()
  %value = extractelement <3 x i32> %all, i32 %dimension
  ret i32 %value
}
define i32 @targetry.block_size(i32 %dimension) alwaysinline {
  %all = call <3 x i32> @air.input.threads_per_threadgroup()
  %value = extractelement <3 x i32> %all, i32 %dimension
  ret i32 %value
}
define i32 @targetry.block_count(i32 %dimension) alwaysinline {
  %all = call <3 x i32> @air.input.threadgroups_per_grid()
  %value = extractelement <3 x i32> %all, i32 %dimension
  ret i32 %value
}
; Orders device (1) and threadgroup (2) memory.
define void @targetry.barrier() alwaysinline {
  call void @air.wg.barrier(i32 3, i32 1)
  ret void
}
declare <3 x i32> @air.input.thread_position_in_threadgroup() nounwind willreturn memory(none)
declare <3 x i32> @air.input.threadgroup_position_in_grid() nounwind willreturn memory(none)
declare <3 x i32> @air.input.threads_per_threadgroup() nounwind willreturn memory(none)
declare <3 x i32> @air.input.threadgroups_per_grid() nounwind willreturn memory(none)
declare void @air.wg.barrier(i32, i32) nounwind convergent
)";

inline constexpr std::string_view builtin_prefixes[] = {"air."};
inline constexpr MathRule math[] = {
    {"frem", "fmod"},   {"fabs", "fabs"},   {"minnum", "fmin"},    {"maxnum", "fmax"},
    {"sqrt", "sqrt"},   {"fma", "fma"},     {"floor", "floor"},    {"ceil", "ceil"},
    {"trunc", "trunc"}, {"rint", "rint"},   {"nearbyint", "rint"}, {"roundeven", "rint"},
    {"round", "round"}, {"sin", "sin"},     {"cos", "cos"},        {"tan", "tan"},
    {"asin", "asin"},   {"acos", "acos"},   {"atan", "atan"},      {"atan2", "atan2"},
    {"sinh", "sinh"},   {"cosh", "cosh"},   {"tanh", "tanh"},      {"exp", "exp"},
    {"exp2", "exp2"},   {"exp10", "exp10"}, {"log", "log"},        {"log2", "log2"},
    {"log10", "log10"}, {"pow", "pow"},     {"ldexp", "ldexp"}};

}  // namespace detail::metal

/// An Apple GPU. LLVM has no back end for it: the output is IR in the form of Apple's AIR.
struct Metal {
  static constexpr std::string_view kind = "metal";

  Version macos{14, 0};
  Version air{};
  Version metal{};
  Text<255> downgrader{};
  List<Text<63>, 8> downgrader_arguments{};

  static constexpr auto fields = describe(
      field<&Metal::macos>{"The oldest macOS to run on: 11.0 or later."},
      field<&Metal::air>{"The AIR version. By default the newest that this macOS takes."},
      field<&Metal::metal>{"The language version. By default the newest that this AIR takes."},
      field<&Metal::downgrader>{"A program that rewrites the image as older bitcode."},
      field<&Metal::downgrader_arguments>{"Its arguments before INPUT -o OUTPUT."});
  constexpr bool operator==(const Metal&) const = default;

  static constexpr std::string_view names[] = {"metal"};
  static constexpr Metal from_name(std::string_view) { return {}; }

  constexpr Metal normalized() const {
    Metal normal = *this;
    if (!air) normal.air = release().air;
    if (!metal) normal.metal = release_of(normal.air).metal;
    return normal;
  }

  constexpr std::string_view name() const { return kind; }
  constexpr Hardware hardware() const { return {.name = kind, .max_threads_per_block = 1024}; }

  /// From AIR 2.6 the architecture holds the version, as in air64_v26.
  constexpr TripleText triple() const {
    const Version version = normalized().air;
    TripleText text = "air64";
    if (version >= Version{2, 6}) text << "_v" << version.major << version.minor;
    return text << "-apple-macosx" << macos << ".0";
  }

  /// Vectors of three lanes are aligned as those of four.
  constexpr std::string_view datalayout(unsigned) const {
    return "e-p:64:64:64-i1:8:8-i8:8:8-i16:16:16-i32:32:32-i64:64:64-f32:32:32-f64:64:64"
           "-v16:16:16-v24:32:32-v32:32:32-v48:64:64-v64:64:64-v96:128:128-v128:128:128"
           "-v192:256:256-v256:256:256-v512:512:512-v1024:1024:1024-n8:16:32";
  }

  constexpr void check(auto& problems, Llvm) const {
    const Metal normal = normalized();
    const Version newest_metal = release_of(normal.air).metal;
    bool known_metal = false;
    for (const auto& row : detail::metal::releases) known_metal |= row.metal == normal.metal;
    if (!release().air)
      problems.add("macos") << "macos must be 11.0 or later, got " << macos;
    else if (!newest_metal || normal.air > release().air)
      problems.add("air") << "macOS " << macos << " takes AIR 2.3 to " << release().air << ", got "
                          << air;
    else if (!known_metal || normal.metal > newest_metal)
      problems.add("metal") << "AIR " << normal.air << " takes Metal 2.3 to " << newest_metal
                            << ", got " << metal;
    if (downgrader.empty() && !downgrader_arguments.empty())
      problems.add("downgrader") << "downgrader_arguments needs a downgrader";
  }

  constexpr void configure(auto& plan) const {
    plan.spaces = {.global = 1, .constant = 2, .shared = 3};
    plan.kernels.exports_by_default = false;
    plan.operations = detail::metal::operations;
    plan.math = {"air.", ".f32", ".f64", detail::metal::math};
    plan.air = {macos, air, metal};
    plan.backend = {.exists = false, .assembly_extension = ".ll", .image_extension = ".air"};
    plan.image_tool = {.program = downgrader,
                       .arguments = downgrader_arguments,
                       .advice = "install it, or correct the target's downgrader"};

    detail::configure_portable(plan);
    auto& rules = plan.rules;
    rules.missing_types |= Types::f64;
    rules.generic_intrinsics = "none";
    rules.runtime_prefixes = detail::metal::builtin_prefixes;
    rules.variadic_functions = rules.global_variables = false;
    rules.max_shared_bytes = std::uint64_t{32} * 1024;
    for (const std::string_view atomic : {"atomic", "cmpxchg", "fence"})
      rules.instructions.push_back({atomic, "call one of the air.atomic functions"});

    plan.pipeline[Stage::inlining].add("targetry-flatten");
    plan.pipeline[Stage::lower]
        .add("targetry-math,targetry-air-kernels")
        .add(detail::portable_types)
        .add("strip-dead-prototypes");
  }

 private:
  constexpr detail::metal::Release release() const {
    detail::metal::Release newest{};
    for (const auto& row : detail::metal::releases)
      if (row.macos <= macos.major) newest = row;
    return newest;
  }

  static constexpr detail::metal::Release release_of(Version air_version) {
    for (const auto& row : detail::metal::releases)
      if (row.air == air_version) return row;
    return {};
  }
};

}  // namespace targetry
