#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <vector>

namespace targetry {

/// Where an argument lies in a kernel's packed argument buffer, in bytes.
struct KernelArgument {
  std::uint64_t offset = 0;
  std::uint64_t size = 0;

  bool operator==(const KernelArgument&) const = default;
};

/// Calls from one function to another that were not inlined.
struct SurvivingCall {
  std::string caller{};
  std::string callee{};  ///< Empty for an indirect call.
  std::string reason{};

  bool operator==(const SurvivingCall&) const = default;
};

struct Kernel {
  std::string name{};    ///< As in the input.
  std::string symbol{};  ///< What to look up in the output.
  std::vector<KernelArgument> arguments{};
  std::vector<SurvivingCall> surviving_calls{};
  std::uint64_t shared_bytes = 0;  ///< Static shared memory.

  // Known only once a register allocator has run and told.
  std::optional<std::uint64_t> registers{};
  std::optional<std::uint64_t> spills{};  ///< In 32-bit registers.
  std::optional<std::uint64_t> scratch_bytes{};

  bool operator==(const Kernel&) const = default;
};

/// A global variable whose name the target cannot spell.
struct RenamedVariable {
  std::string name{};
  std::string symbol{};

  bool operator==(const RenamedVariable&) const = default;
};

struct Artifact {
  std::string bytes{};
  std::vector<Kernel> kernels{};
  std::vector<RenamedVariable> renamed_variables{};
  std::vector<std::string> warnings{};
  bool from_cache = false;
};

}  // namespace targetry
