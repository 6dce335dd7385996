#pragma once

#include <targetry/glue/kernels.hpp>
#include <targetry/glue/support/ir.hpp>

namespace targetry::glue {

inline void declare_license(llvm::Module& module, Session& session) {
  const llvm::StringRef license = ref(session.plan.license);
  if (license.empty()) return;
  for (const llvm::GlobalVariable& variable : module.globals()) {
    if (variable.getSection() != "license" || !variable.hasInitializer()) continue;
    const auto* text = llvm::dyn_cast<llvm::ConstantDataArray>(variable.getInitializer());
    const llvm::StringRef own = text != nullptr ? text->getRawDataValues().split('\0').first : "";
    if (own != license)
      session.fail("the module declares the licence \"", own, "\", but the target says \"", license,
                   "\"; remove one");
    return;
  }
  llvm::Constant* text = llvm::ConstantDataArray::getString(module.getContext(), license);
  auto* variable = new llvm::GlobalVariable(module, text->getType(), /*isConstant=*/false,
                                            llvm::GlobalValue::ExternalLinkage, text, "_license");
  variable->setSection("license");
}

/// targetry-program-sections: puts programs and the licence in the sections where a BPF loader
/// looks. It takes what is in `.text` for subprograms, and only those can be called.
inline void place_program_sections(llvm::Module& module, Session& session) {
  for (llvm::Function* kernel : kernels_of(module)) {
    if (!kernel->hasSection()) kernel->setSection(ref(session.plan.kernels.section));
    separate_from_callers(*kernel, session);
  }
  for (llvm::Function& function : module) {
    if (function.isDeclaration()) continue;
    if (!is_kernel(function)) function.setSection("");
    // Or else there is an .eh_frame section, about which the loader complains.
    function.setDoesNotThrow();
    function.removeFnAttr(llvm::Attribute::UWTable);
  }
  declare_license(module, session);
}

}  // namespace targetry::glue
