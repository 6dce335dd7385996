#pragma once

#include <targetry/base/list.hpp>
#include <targetry/base/span.hpp>
#include <targetry/model/rules.hpp>

// The parts of a plan that concern files and programs outside LLVM.
namespace targetry {

/// Where a vendor's files are installed.
struct Installation {
  /// Environment variables that may name the root. If one is set, no other root is tried.
  Span<std::string_view> variables{};
  /// A program on PATH whose grandparent folder is a root.
  std::string_view program{};
  Span<std::string_view> roots{};
};

/// A vendor's bitcode library. It is opened only if a symbol with its prefix is undefined.
struct DeviceLibrary {
  std::string_view file{};
  std::string_view symbol_prefix{};
  /// Folders to try under each root.
  Span<std::string_view> folders{};
  /// Says what to install. Empty if the prefix is too common to prove that the library is meant.
  std::string_view advice{};
};

/// A value that device libraries read from a global, or ask a reflection function for.
struct LibraryConstant {
  std::string_view name{};
  std::uint32_t value = 0;
};

/// An operation that the back end lacks or only approximates, and the library's version of it.
struct MathRule {
  std::string_view operation{};  ///< "frem", or an intrinsic's name without "llvm.".
  std::string_view function{};   ///< Between the library's prefix and its type suffix.
  unsigned types = Types::floats;
  /// Types for which the back end's own version will do if the `afn` flag is set.
  unsigned approximated = 0;
};

struct MathLibrary {
  std::string_view prefix{};
  std::string_view f32_suffix{};
  std::string_view f64_suffix{};
  Span<MathRule> rules{};
  /// Intrinsics for the job's `approx_div` and `approx_sqrt`, where flags do not select them.
  std::string_view approx_div{};
  std::string_view approx_sqrt{};
  /// Whether a function's length precedes it, as in C++ symbols.
  bool mangles = false;
  /// Whether the back end has `llvm.canonicalize`. If not, a multiplication by 1 stands for it.
  bool canonicalizes = true;
  /// Whether the `afn` flag is enough for the back end to approximate.
  bool approximates = true;
};

/// The program that turns the back end's output into what a loader takes.
struct ImageTool {
  /// Empty: the object file is the image.
  Text<255> program{};
  /// Whether it comes with LLVM, so that the one of the linked version is preferred.
  bool from_llvm = false;
  /// Whether it reads assembly, because the back end writes no objects.
  bool reads_assembly = false;
  /// They precede "INPUT -o OUTPUT".
  List<Text<63>, 8> arguments{};
  std::string_view advice{};
  /// If not, it only judges its input, and gets no "-o OUTPUT".
  bool writes_output = true;
};

/// Where registers, spills and scratch can be read.
enum class ResourceSource : std::uint8_t { none, code_object_metadata, assembler_log };

}  // namespace targetry
