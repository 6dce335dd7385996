#pragma once

#include <targetry/base/parse.hpp>

namespace targetry {

/// The extensions for OpenCL kernels that LLVM's back end knows, oldest first.
inline constexpr char spirv_extensions[] =
    "SPV_EXT_arithmetic_fence,SPV_EXT_optnone,SPV_EXT_shader_atomic_float16_add,"
    "SPV_EXT_shader_atomic_float_add,SPV_EXT_shader_atomic_float_min_max,"
    "SPV_INTEL_bfloat16_conversion,SPV_INTEL_cache_controls,SPV_INTEL_float_controls2,"
    "SPV_INTEL_function_pointers,SPV_INTEL_global_variable_fpga_decorations,"
    "SPV_INTEL_global_variable_host_access,SPV_INTEL_inline_assembly,SPV_INTEL_joint_matrix,"
    "SPV_INTEL_media_block_io,SPV_INTEL_optnone,SPV_INTEL_split_barrier,SPV_INTEL_subgroups,"
    "SPV_INTEL_usm_storage_classes,SPV_INTEL_variable_length_array,SPV_KHR_bit_instructions,"
    "SPV_KHR_cooperative_matrix,SPV_KHR_expect_assume,SPV_KHR_float_controls,"
    "SPV_KHR_integer_dot_product,SPV_KHR_linkonce_odr,SPV_KHR_no_integer_wrap_decoration,"
    "SPV_KHR_non_semantic_info,SPV_KHR_shader_clock,SPV_KHR_subgroup_rotate,"
    "SPV_KHR_uniform_group_instructions,SPV_INTEL_2d_block_io,SPV_INTEL_bindless_images,"
    "SPV_INTEL_fp_max_error,SPV_INTEL_int4,SPV_INTEL_long_composites,"
    "SPV_INTEL_memory_access_aliasing,SPV_INTEL_subgroup_matrix_multiply_accumulate,"
    "SPV_INTEL_ternary_bitwise_function,SPV_KHR_float_controls2,SPV_EXT_image_raw10_raw12,"
    "SPV_EXT_relaxed_printf_string_address_space,SPV_INTEL_kernel_attributes,"
    "SPV_INTEL_predicated_io,SPV_INTEL_tensor_float32_conversion";

/// The first LLVM major that knows an extension; 0 if none does.
constexpr unsigned first_llvm_for_spirv_extension(std::string_view name) {
  unsigned major = 20;
  for (std::string_view rest = spirv_extensions; !rest.empty();) {
    const std::string_view known = detail::take_until(rest, ',');
    if (known == "SPV_INTEL_2d_block_io" || known == "SPV_EXT_image_raw10_raw12") ++major;
    if (known == name) return major;
  }
  return 0;
}

}  // namespace targetry
