#pragma once

#include <targetry/glue/session.hpp>

namespace targetry::glue {

inline bool is_plain_character(char c) { return llvm::isAlnum(c) || c == '_' || c == '$'; }

inline bool is_plain_name(llvm::StringRef name) {
  return !name.empty() && llvm::all_of(name, is_plain_character) && !llvm::isDigit(name[0]) &&
         (llvm::isAlpha(name[0]) || name.size() > 1) && name != "WARP_SZ";
}

/// targetry-plain-names: renames the symbols that are no C identifiers, and reports those that the
/// host looks up.
inline void use_plain_names(llvm::Module& module, Session& session) {
  for (llvm::GlobalValue& global : module.global_values()) {
    const std::string name = global.getName().str();
    const bool undefined_function = global.isDeclaration() && llvm::isa<llvm::Function>(global);
    if (is_plain_name(name) || name.starts_with("llvm.") || undefined_function) continue;
    std::string stem = name;
    std::replace_if(stem.begin(), stem.end(), [](char c) { return !is_plain_character(c); }, '_');
    if (!is_plain_name(stem)) stem.insert(0, "n_");
    std::string symbol = stem;
    for (unsigned number = 2; module.getNamedValue(symbol) != nullptr; ++number)
      symbol = concat(stem, '_', number);
    global.setName(symbol);

    if (llvm::isa<llvm::GlobalVariable>(global) && !global.hasLocalLinkage())
      session.artifact.renamed_variables.push_back({name, symbol});
    if (llvm::isa<llvm::Function>(global) && !global.hasLocalLinkage())
      for (Kernel& kernel : session.artifact.kernels)
        if (kernel.symbol == name) kernel.symbol = symbol;
  }
}

}  // namespace targetry::glue
