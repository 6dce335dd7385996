#pragma once

#include <targetry/model/portable_pipeline.hpp>
#include <targetry/targets/spirv_extensions.hpp>
#include <targetry/targets/spirv_operations.hpp>

namespace targetry {
namespace detail::spirv {

// Which of these the back end has built in shows only in its output, which is checked too.
inline constexpr std::string_view builtin_prefixes[] = {"_Z", "__spirv_", "printf",
                                                        "__translate_sampler_initializer"};
inline constexpr std::string_view sync_scopes[] = {"singlethread", "subgroup", "workgroup",
                                                   "device", "all_svm_devices"};

// These tune IR for a CPU, and would bring back what the lowering passes removed.
inline constexpr std::string_view skipped_passes =
    "codegenprepare,loop-reduce,canon-freeze,mergeicmps,consthoist";

/// Those that the back end gets right in every LLVM version. OpenCL's abs may overflow.
inline constexpr char intrinsics[] =
    "smin,smax,umin,umax,ctpop,ctlz,cttz,fabs,copysign,minnum,maxnum,sqrt,fma,floor,ceil,"
    "trunc,rint,nearbyint,round,roundeven,sin,cos,tan,asin,acos,atan,atan2,sinh,cosh,tanh,exp,"
    "exp2,log,log2,log10,pow";
inline constexpr MathRule math[] = {
    {"frem", "fmod"}, {"exp10", "exp10"}, {"powi", "pown"}, {"ldexp", "ldexp"}, {"frexp", "frexp"}};

}  // namespace detail::spirv

/// An OpenCL device that takes SPIR-V.
struct Spirv {
  static constexpr std::string_view kind = "spirv";

  unsigned bits = 64;
  Version version{};
  FeatureText extensions{};
  bool fp16 = true;
  bool fp64 = true;
  bool validate = true;

  static constexpr auto fields = describe(
      field<&Spirv::bits>{"The device's address width: 32 or 64.", 64},
      field<&Spirv::version>{"The SPIR-V version, 1.0 to 1.6. By default 1.2."},
      field<&Spirv::extensions>{"Extensions that the output may use, separated by commas."},
      field<&Spirv::fp16>{"Whether the device computes with half."},
      field<&Spirv::fp64>{"Whether the device computes with double."},
      field<&Spirv::validate>{"Refuse binaries that spirv-val rejects, where it is installed."});
  constexpr bool operator==(const Spirv&) const = default;

  static constexpr std::string_view names[] = {"spirv32", "spirv64"};
  static constexpr Spirv from_name(std::string_view name) {
    return {.bits = name == "spirv32" ? 32U : 64U};
  }

  /// Extensions are a set. A list with an unknown one stays as it is, for `check` to report.
  constexpr Spirv normalized() const {
    Spirv normal = *this;
    if (!version) normal.version = {1, 2};
    for (std::string_view rest = extensions; !rest.empty();)
      if (first_llvm_for_spirv_extension(detail::take_until(rest, ',')) == 0) return normal;
    normal.extensions = {};
    for (std::string_view rest = extensions.empty() ? "" : spirv_extensions; !rest.empty();)
      if (const std::string_view known = detail::take_until(rest, ','); has(known))
        normal.extensions << (normal.extensions.empty() ? "" : ",") << known;
    return normal;
  }

  constexpr bool has(std::string_view extension) const {
    return detail::is_listed(extensions, extension);
  }

  constexpr std::string_view name() const { return names[bits == 32 ? 0 : 1]; }
  constexpr Hardware hardware() const { return {.name = name()}; }
  constexpr TripleText triple() const {
    return TripleText(name()) << 'v' << normalized().version << "-unknown-unknown";
  }

  constexpr LayoutText datalayout(unsigned) const {
    return LayoutText(bits == 32 ? "e-p:32:32" : "e")
           << "-i64:64-v16:16-v24:32-v32:32-v48:64-v96:128-v192:256-v256:256-v512:512-v1024:1024"
              "-n8:16:32:64-G1";
  }

  constexpr void check(auto& problems, Llvm llvm) const {
    if (bits != 32 && bits != 64) problems.add("bits") << "bits must be 32 or 64, got " << bits;
    if (version && (version.major != 1 || version.minor > 6))
      problems.add("version") << "unknown SPIR-V version " << version << "; use 1.0 to 1.6";
    if (llvm.major == 19)
      problems.add("") << "LLVM 19 has no SPIR-V back end; link LLVM 20 or later";
    for (std::string_view rest = extensions; !rest.empty();) {
      const std::string_view extension = detail::take_until(rest, ',');
      const unsigned first_llvm = first_llvm_for_spirv_extension(extension);
      if (first_llvm == 0)
        problems.add("extensions") << "unknown extension " << Quoted{extension}
                                   << "; list only those that LLVM can use, such as "
                                      "SPV_EXT_shader_atomic_float_add";
      else if (llvm.major != 0 && llvm.major < first_llvm)
        problems.add("extensions")
            << extension << " needs LLVM " << first_llvm << " or later, got " << llvm.major;
    }
  }

  constexpr void configure(auto& plan) const {
    for (std::string_view rest = extensions; !rest.empty();)
      plan.features << (plan.features.empty() ? "+" : ",+") << detail::take_until(rest, ',');
    plan.sibling_arch = bits == 32 ? "spir" : "spir64";
    plan.spaces = {.generic = 4, .global = 1, .constant = 2, .shared = 3};
    plan.kernels = {calling_convention::spir_kernel, false};
    plan.operations = detail::spirv::operations;
    plan.math = {"_Z", "f", "d", detail::spirv::math};
    plan.math.mangles = true;
    plan.backend = {.features_option = "spirv-ext",
                    .keeps_state = true,
                    .validator = validate ? "spirv-val" : "",
                    .skipped_passes = Passes(detail::spirv::skipped_passes),
                    .assembly_extension = ".spvasm",
                    .image_extension = ".spv"};

    detail::configure_portable(plan);
    auto& rules = plan.rules;
    rules.missing_types |= (fp16 ? 0 : Types::f16) | (fp64 ? 0 : Types::f64);
    rules.generic_intrinsics = detail::spirv::intrinsics;
    rules.runtime_prefixes = detail::spirv::builtin_prefixes;
    rules.sync_scopes = detail::spirv::sync_scopes;
    plan.pipeline[Stage::lower]
        .add("targetry-math,targetry-spirv-atomics")
        .add(detail::portable_types)
        .add("targetry-spirv-forms");
  }
};

}  // namespace targetry
