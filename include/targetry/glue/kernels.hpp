#pragma once

// Finds a module's kernels, and gives them the form that the back end wants.

#include <targetry/glue/session.hpp>
#include <targetry/glue/support/annotations.hpp>
#include <targetry/glue/support/locations.hpp>

#include <llvm/Transforms/Utils/Cloning.h>

namespace targetry::glue {

inline bool has_kernel_convention(const llvm::Function& function) {
  const unsigned convention = function.getCallingConv();
  return convention == calling_convention::ptx_kernel ||
         convention == calling_convention::amdgpu_kernel ||
         convention == calling_convention::spir_kernel;
}

/// Turns old-style annotations into attributes, which are the one form that the passes read.
inline void read_annotations(llvm::Module& module) {
  take_annotations(module, [](llvm::Function& function, llvm::StringRef key, std::uint64_t value) {
    if (key == "kernel") {
      if (value != 0) function.addFnAttr(ref(attribute::kernel));
    } else if (key == "minctasm" || key == "maxnreg" || key == "maxclusterrank") {
      function.addFnAttr(concat("nvvm.", key), llvm::utostr(value));
    } else if (const llvm::StringRef stem = key.drop_back(key.empty() ? 0 : 1).rtrim('_');
               (stem == "maxntid" || stem == "reqntid" || stem == "cluster_dim") &&
               key.back() >= 'x' && key.back() <= 'z') {
      const std::string name = concat("nvvm.", stem);
      llvm::SmallVector<llvm::StringRef> sizes;
      attribute_text(function, name).split(sizes, ',', -1, /*KeepEmpty=*/false);
      const auto dimension = static_cast<std::size_t>(key.back() - 'x');
      const std::string size = llvm::utostr(value);
      sizes.resize(std::max(sizes.size(), dimension + 1), "1");
      sizes[dimension] = size;
      function.addFnAttr(name, llvm::join(sizes, ","));
    } else {
      return false;
    }
    return true;
  });
}

inline void report_missing_entry(const llvm::Module& module, Session& session,
                                 llvm::StringRef entry) {
  std::vector<std::string_view> defined;
  for (const llvm::Function& function : module)
    if (!function.isDeclaration()) defined.emplace_back(function.getName());
  session.fail("the entry '", entry, "' is not defined in the module",
               defined.empty() ? "" : concat("; did you mean '", nearest(entry, defined), "'?"));
}

inline llvm::SetVector<llvm::Function*> choose_kernels(llvm::Module& module, Session& session) {
  llvm::SetVector<llvm::Function*> kernels;
  for (const std::string& entry : session.options.entries) {
    llvm::Function* function = module.getFunction(entry);
    if (function != nullptr && !function->isDeclaration())
      kernels.insert(function);
    else
      report_missing_entry(module, session, entry);
  }
  if (!session.options.entries.empty()) return kernels;

  const auto take = [&](auto wanted) {
    for (llvm::Function& function : module)
      if (!function.isDeclaration() && wanted(function)) kernels.insert(&function);
  };
  take([](const llvm::Function& f) {
    return has_kernel_convention(f) || is_kernel(f) || is_launcher(f);
  });
  if (kernels.empty() && session.plan.kernels.exports_by_default)
    take([](const llvm::Function& f) { return !f.isDiscardableIfUnused(); });
  if (kernels.empty())
    session.fail(
        "the module has no kernel; name its entries (--entry), or give them a kernel calling "
        "convention or the attribute \"",
        attribute::kernel, '"');
  return kernels;
}

/// Code cannot call a GPU kernel. An ordinary function that is made one leaves a copy for its
/// callers.
inline void separate_from_callers(llvm::Function& kernel, Session& session) {
  llvm::Function* copy = nullptr;
  for (llvm::Use& use : llvm::make_early_inc_range(kernel.uses())) {
    auto* call = llvm::dyn_cast<llvm::CallBase>(use.getUser());
    if (call == nullptr || !call->isCallee(&use)) continue;
    if (has_kernel_convention(kernel)) {
      session.fail(where(*call), "a call to the kernel ", readable_name(kernel),
                   ", which only the host can launch; move its body into a function and call that");
    } else if (copy == nullptr) {
      llvm::ValueToValueMapTy values;
      copy = llvm::CloneFunction(&kernel, values);
      copy->setName(kernel.getName() + "_device");
      copy->removeFnAttr(ref(attribute::kernel));
      make_internal(*copy);
      break;
    }
  }
  if (copy != nullptr)
    kernel.replaceUsesWithIf(copy, [](const llvm::Use& use) {
      const auto* call = llvm::dyn_cast<llvm::CallBase>(use.getUser());
      return call != nullptr && call->isCallee(&use);
    });
}

inline void make_kernel(llvm::Function& function, Session& session) {
  const KernelRules& rules = session.plan.kernels;
  if (!function.hasName()) return session.fail("a kernel has no name");
  if (is_launcher(function)) return;
  if (rules.calling_convention != calling_convention::c) {
    if (!function.getReturnType()->isVoidTy() || function.hasStructRetAttr() || function.isVarArg())
      return session.fail("the kernel ", readable_name(function),
                          " must return void and take fixed "
                          "arguments; store results through a pointer");
    separate_from_callers(function, session);
  }
  if (rules.calling_convention != calling_convention::c || has_kernel_convention(function))
    function.setCallingConv(rules.calling_convention);
  function.addFnAttr(ref(attribute::kernel));
  if (function.isDiscardableIfUnused() && !rules.wrapped)
    function.setLinkage(llvm::GlobalValue::ExternalLinkage);
  if (function.hasHiddenVisibility() && rules.calling_convention != calling_convention::c)
    function.setVisibility(llvm::GlobalValue::ProtectedVisibility);
}

/// Arguments lie one after another, each at its alignment.
inline Kernel describe_kernel(const llvm::Function& function) {
  const llvm::DataLayout& layout = function.getParent()->getDataLayout();
  Kernel kernel{.name = function.getName().str(), .symbol = function.getName().str()};
  std::uint64_t end = 0;
  for (const llvm::Argument& argument : function.args()) {
    const bool in_memory = argument.hasByValAttr() || argument.hasByRefAttr();
    llvm::Type* type = in_memory ? argument.getPointeeInMemoryValueType() : argument.getType();
    if (!type->isSized()) break;
    const llvm::Align natural = layout.getABITypeAlign(type);
    const std::uint64_t offset =
        llvm::alignTo(end, in_memory ? argument.getParamAlign().value_or(natural) : natural);
    const std::uint64_t size = layout.getTypeAllocSize(type).getKnownMinValue();
    kernel.arguments.push_back({offset, size});
    end = offset + size;
  }
  return kernel;
}

}  // namespace targetry::glue
