#pragma once

// Every difference between the C++ interfaces of LLVM 19 to 22.

#include <llvm/Config/llvm-config.h>
#include <llvm/IR/Module.h>
#include <llvm/MC/MCSubtargetInfo.h>
#include <llvm/MC/TargetRegistry.h>
#include <llvm/TargetParser/Triple.h>

#include <string>

static_assert(LLVM_VERSION_MAJOR >= 19, "targetry needs LLVM 19 or later");

namespace targetry::glue {

/// A triple in the form that LLVM's functions take.
#if LLVM_VERSION_MAJOR >= 21
inline llvm::Triple triple_argument(llvm::StringRef triple) { return llvm::Triple(triple); }
inline const llvm::Triple& triple_of(const llvm::Module& module) {
  return module.getTargetTriple();
}
#else
inline std::string triple_argument(llvm::StringRef triple) { return triple.str(); }
inline llvm::Triple triple_of(const llvm::Module& module) {
  return llvm::Triple(module.getTargetTriple());
}
#endif

inline std::unique_ptr<llvm::MCSubtargetInfo> describe_subtargets(const llvm::Target& target,
                                                                  llvm::StringRef triple) {
#if LLVM_VERSION_MAJOR >= 22
  const llvm::Triple argument(triple);
#else
  const llvm::StringRef argument = triple;
#endif
  return std::unique_ptr<llvm::MCSubtargetInfo>(target.createMCSubtargetInfo(argument, "", ""));
}

/// Whether NVPTX reads bounds from `!nvvm.annotations`, not from function attributes.
inline constexpr bool reads_nvvm_annotations = LLVM_VERSION_MAJOR < 21;

/// Whether NVPTX remembers any annotations that matter between modules.
inline constexpr bool caches_nvvm_annotations = LLVM_VERSION_MAJOR < 22;

/// Whether NVPTX reads grid constants from `!nvvm.annotations`, not from parameter attributes.
inline constexpr bool annotates_grid_constants = LLVM_VERSION_MAJOR < 22;

}  // namespace targetry::glue
