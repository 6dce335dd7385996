#pragma once

#include <targetry/base/list.hpp>
#include <targetry/base/span.hpp>

namespace targetry {

/// Scalar types, as a bit set.
struct Types {
  static constexpr unsigned f16 = 1, bf16 = 2, f32 = 4, f64 = 8;
  static constexpr unsigned wide_floats = 16;    ///< fp128, x86_fp80 and ppc_fp128.
  static constexpr unsigned wide_integers = 32;  ///< More than 64 bits.
  static constexpr unsigned floats = f16 | bf16 | f32 | f64 | wide_floats;
};

/// Intrinsics, or instructions, that some chips of a target lack.
struct IntrinsicRule {
  std::string_view prefix{};
  std::string_view needs{};  ///< Completes "... needs"; for an instruction, the way out.
  /// The LLVM feature that makes them legal. Empty: they are illegal under this plan.
  std::string_view feature{};
};

/// What a function's own "target-features" attribute means.
enum class FunctionFeatures : std::uint8_t {
  added,    ///< More features for this function, as on CPUs.
  checked,  ///< The chip must have them.
  ignored,  ///< The back end has one set for the whole module.
};

/// What must not reach a target's back end. The defaults allow all that a CPU can do.
struct Rules {
  /// A family of intrinsics, such as "r600", that the back end takes besides the triple's own.
  std::string_view more_intrinsics{};
  List<IntrinsicRule, 32> intrinsics{};
  /// The intrinsics of no target that it takes, without "llvm." and with commas. Empty: all.
  std::string_view generic_intrinsics{};
  /// By opcode, or "inline assembly", "atomic load", "atomic store", "atomicrmw OPERATION".
  List<IntrinsicRule, 32> instructions{};

  /// Whether a linker or loader resolves symbols later. If not, only `runtime_symbols` may be.
  bool undefined_symbols = true;
  Span<std::string_view> runtime_symbols{};
  Span<std::string_view> runtime_prefixes{};
  Span<std::string_view> runtime_sections{};

  /// `Types` with which the target cannot compute.
  unsigned missing_types = 0;
  /// Whether it can still load, store and select such values.
  bool moves_missing_types = true;
  /// Whether it has integers and vectors of any size, and booleans in memory.
  bool odd_types = true;
  unsigned min_atomic_bits = 8;
  unsigned max_atomic_bits = ~0U;
  /// Named synchronization scopes. Empty: not checked.
  Span<std::string_view> sync_scopes{};

  /// Whether variables may lie outside constant and shared memory.
  bool global_variables = true;
  /// Whether an undefined shared variable is memory that a launch sizes.
  bool declared_shared_memory = true;
  bool thread_locals = true;
  bool constructors = true;
  bool exceptions = true;
  bool dynamic_stack = true;
  bool indirect_calls = true;
  /// Whether a constant number can be called even without indirect calls, as BPF helpers are.
  bool calls_by_number = false;
  bool recursion = true;
  bool variadic_functions = true;
  /// Whether pointers can be cast between two spaces of which neither is the generic one.
  bool casts_between_spaces = true;
  /// Spaces that are one memory, so that casts among them are right anyway.
  List<unsigned, 8> castable_spaces{};

  std::uint64_t max_shared_bytes = ~std::uint64_t{0};
  std::uint64_t max_stack_bytes = ~std::uint64_t{0};
  std::uint64_t max_kernel_argument_bytes = ~std::uint64_t{0};
  unsigned max_arguments = ~0U;
  unsigned max_threads_per_block = ~0U;

  FunctionFeatures function_features = FunctionFeatures::added;
  /// Features that choose a mode. The job decides those, whatever a function says.
  Span<std::string_view> mode_features{};

  /// What no device without an operating system or a linker can do.
  static constexpr Rules for_device() {
    return {.undefined_symbols = false,
            .missing_types = Types::wide_floats,
            .max_atomic_bits = 64,
            .thread_locals = false,
            .constructors = false,
            .exceptions = false,
            .casts_between_spaces = false};
  }
};

}  // namespace targetry
