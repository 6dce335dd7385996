#pragma once

#include <targetry/glue/output/annotation_table.hpp>
#include <targetry/glue/session.hpp>
#include <targetry/glue/support/annotations.hpp>
#include <targetry/glue/support/locations.hpp>

#include <llvm/Support/MathExtras.h>

namespace targetry::glue {

using Sizes = llvm::SmallVector<std::uint64_t, 3>;

/// Reads an attribute such as "16,16". Empty if there is none.
inline Sizes sizes_in(const llvm::Function& kernel, llvm::StringRef name, Session& session) {
  Sizes sizes;
  if (!kernel.hasFnAttribute(name)) return sizes;
  for (const llvm::StringRef number : llvm::split(attribute_text(kernel, name), ','))
    if (sizes.size() == 3 || number.trim().getAsInteger(10, sizes.emplace_back())) {
      session.fail(where(kernel), '"', name, "\" must hold one to three numbers, got \"",
                   attribute_text(kernel, name), '"');
      return {};
    }
  return sizes;
}

inline Sizes required_block_size(const llvm::Function& kernel) {
  Sizes sizes;
  if (const llvm::MDNode* node = kernel.getMetadata("reqd_work_group_size"))
    for (const llvm::MDOperand& operand : node->operands().take_front(3))
      if (const auto* size = llvm::mdconst::dyn_extract_or_null<llvm::ConstantInt>(operand))
        sizes.push_back(size->getLimitedValue());
  return sizes;
}

inline std::uint64_t threads_in(const Sizes& sizes) {
  std::uint64_t threads = 1;
  for (const std::uint64_t size : sizes) threads = llvm::SaturatingMultiply(threads, size);
  return threads;
}

inline std::string joined(const Sizes& sizes) {
  return llvm::join(llvm::map_range(sizes, [](std::uint64_t size) { return llvm::utostr(size); }),
                    ",");
}

/// Returns the most threads that the kernel says it runs with.
inline std::uint64_t spell_nvvm_bounds(llvm::Function& kernel, const Sizes& required,
                                       Session& session) {
  if (!required.empty()) kernel.addFnAttr("nvvm.reqntid", joined(required));
  const bool exact = kernel.hasFnAttribute("nvvm.reqntid");
  if (exact) kernel.removeFnAttr("nvvm.maxntid");  // ptxas takes only one of the two.
  if (reads_nvvm_annotations) {
    llvm::LLVMContext& context = kernel.getContext();
    annotate(kernel, "kernel", number_metadata(context, 1));
    for (const llvm::StringRef key : {"minctasm", "maxnreg", "maxclusterrank"})
      for (const std::uint64_t value : sizes_in(kernel, concat("nvvm.", key), session))
        annotate(kernel, key, number_metadata(context, value));
    for (const llvm::StringRef key : {"maxntid", "reqntid", "cluster_dim_"}) {
      const Sizes sizes = sizes_in(kernel, concat("nvvm.", key.rtrim('_')), session);
      for (const auto& [dimension, size] : llvm::enumerate(sizes))
        annotate(kernel, concat(key, "xyz"[dimension]), number_metadata(context, size));
    }
  }
  return threads_in(sizes_in(kernel, exact ? "nvvm.reqntid" : "nvvm.maxntid", session));
}

inline std::uint64_t spell_amdgpu_bounds(llvm::Function& kernel, const Sizes& required,
                                         Session& session) {
  constexpr llvm::StringLiteral name = "amdgpu-flat-work-group-size";
  // The metadata alone does not tell the register allocator.
  if (!required.empty())
    kernel.addFnAttr(name, joined({threads_in(required), threads_in(required)}));
  const Sizes range = sizes_in(kernel, name, session);
  return range.empty() ? 1 : range.back();
}

/// targetry-launch-bounds: puts the job's and each kernel's own bounds in the form that this LLVM
/// honours, and refuses those that it would silently lower.
inline void set_launch_bounds(llvm::Module& module, Session& session) {
  const Plan& plan = session.plan;
  const unsigned promised = plan.job.launch_bounds.max_threads_per_block;
  const llvm::NamedMDNode* earlier = module.getNamedMetadata(nvvm_annotations);
  if (earlier != nullptr && earlier->getNumOperands() > 0) forget_annotations(module, session);
  for (llvm::Function* kernel : kernels_of(module)) {
    for (const Attribute& attribute : plan.kernels.attributes)
      kernel->addFnAttr(ref(attribute.name), ref(attribute.value));
    const Sizes required = required_block_size(*kernel);
    std::uint64_t threads = threads_in(required);
    if (plan.kernels.bounds == KernelRules::Bounds::nvvm)
      threads = spell_nvvm_bounds(*kernel, required, session);
    if (plan.kernels.bounds == KernelRules::Bounds::amdgpu)
      threads = spell_amdgpu_bounds(*kernel, required, session);

    if (threads > plan.rules.max_threads_per_block)
      session.fail(where(*kernel), plan.name, " runs at most ", plan.rules.max_threads_per_block,
                   " threads per block, got ", threads);
    else if (promised != 0 && threads > promised)
      session.fail(where(*kernel), "it requires ", threads,
                   " threads per block, but the job's max_threads_per_block is ", promised);
  }
}

}  // namespace targetry::glue
