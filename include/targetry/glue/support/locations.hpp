#pragma once

// Says where in the user's program something is.

#include <targetry/glue/support/ir.hpp>

#include <llvm/ADT/SetVector.h>
#include <llvm/ADT/StringExtras.h>
#include <llvm/Demangle/Demangle.h>
#include <llvm/IR/DebugInfoMetadata.h>

namespace targetry::glue {

inline std::string readable_name(const llvm::GlobalValue& global) {
  const std::string name = global.getName().str();
  const std::string demangled = llvm::demangle(name);
  return demangled == name ? concat('\'', name, '\'') : concat('\'', name, "' (", demangled, ')');
}

/// A shortest chain of calls from a kernel, such as "k -> f -> g". Empty for a kernel itself.
inline std::string call_chain(const llvm::Function& function) {
  llvm::DenseMap<const llvm::Function*, const llvm::Function*> calls = {{&function, nullptr}};
  llvm::SmallVector<const llvm::Function*> queue = {&function};
  for (std::size_t next = 0; next < queue.size(); ++next) {
    const llvm::Function* current = queue[next];
    if (is_kernel(*current) || is_launcher(*current)) {
      llvm::SmallVector<llvm::StringRef> names;
      for (; current != nullptr; current = calls[current]) names.push_back(current->getName());
      return names.size() > 1 ? llvm::join(names, " -> ") : "";
    }
    for (const llvm::User* user : current->users())
      if (const auto* use = llvm::dyn_cast<llvm::Instruction>(user))
        if (calls.try_emplace(use->getFunction(), current).second)
          queue.push_back(use->getFunction());
  }
  return {};
}

/// "in function 'g', reached by k -> f -> g: "
inline std::string where(const llvm::Function& function) {
  const std::string chain = call_chain(function);
  return concat(is_kernel(function) ? "in kernel " : "in function ", readable_name(function),
                chain.empty() ? "" : ", reached by ", chain, ": ");
}

/// The same, after the source line and the lines into which it was inlined.
inline std::string where(const llvm::Instruction& instruction) {
  std::string lines;
  for (const llvm::DILocation* at = instruction.getDebugLoc().get(); at != nullptr;
       at = at->getInlinedAt())
    lines += concat(lines.empty() ? "" : ", inlined at ", at->getFilename(), ':', at->getLine());
  return concat(lines, lines.empty() ? "" : ": ", where(*instruction.getFunction()));
}

/// The place of some use of a global, looking through constants.
inline std::string where_used(const llvm::GlobalValue& global) {
  llvm::SetVector<const llvm::User*> users(global.user_begin(), global.user_end());
  for (std::size_t next = 0; next < users.size(); ++next) {
    if (const auto* instruction = llvm::dyn_cast<llvm::Instruction>(users[next]))
      return where(*instruction);
    const llvm::User* constant = users[next];
    users.insert(constant->user_begin(), constant->user_end());
  }
  return {};
}

}  // namespace targetry::glue
