#pragma once

#include <targetry/glue/artifact.hpp>
#include <targetry/glue/machine.hpp>
#include <targetry/glue/options.hpp>

#include <llvm/ADT/StringSet.h>

namespace targetry::glue {

class LibraryStore;
class LibrarySet;

/// All that the passes of one compile share. It outlives a fatal error.
struct Session {
  const Plan& plan;
  const Options& options;
  const Settings& settings;
  LibraryStore& library_store;
  /// For a pass that has to run others.
  void (*run_passes)(llvm::StringRef passes, llvm::Module& module, Session& session);

  Machine machine{};
  /// Opened by the first pass that needs it.
  std::shared_ptr<LibrarySet> libraries{};
  /// Set while the passes work on a library's code, not the user's.
  bool preparing_library = false;
  bool printed_module = false;
  /// A lock that code under LLVM holds. It is here so that a failure releases it.
  std::unique_lock<std::mutex> lock{};

  Artifact artifact{};
  std::vector<std::string> errors{};

  bool failed() const { return !errors.empty(); }

  /// Records an error. A pass goes on where it can, so that the user sees them all at once.
  template <class... Parts>
  void fail(const Parts&... parts) {
    constexpr std::size_t most = 50;
    if (errors.size() > most) return;
    std::string message = errors.size() == most ? "and more" : concat(parts...);
    if (!llvm::is_contained(errors, message)) errors.push_back(std::move(message));
  }

  /// Records the error, if it is one.
  bool succeeded(llvm::Error result) {
    if (!result) return true;
    fail(llvm::toString(std::move(result)));
    return false;
  }

  llvm::Error result() const {
    return failed() ? error(llvm::join(errors, "\n")) : llvm::Error::success();
  }
};

}  // namespace targetry::glue
