#pragma once

#include <targetry/reflect/hash.hpp>

namespace targetry {
namespace detail {
template <class T>
concept triple_function = StringLike<decltype(std::declval<const T&>().triple())>;
template <class T>
concept triple_field = StringLike<decltype(T::triple)>;
template <class T>
concept datalayout_function = StringLike<decltype(std::declval<const T&>().datalayout(0U))>;
}  // namespace detail

// One concept a member, so that the error names what is missing. The casts keep compilers from
// listing each alternative.

template <class T>
concept has_fields_or_hash = static_cast<bool>(Hashable<T>);

template <class T>
concept has_triple_string =
    static_cast<bool>(detail::triple_function<T> || detail::triple_field<T>);

template <class T>
concept has_datalayout_string = static_cast<bool>(detail::datalayout_function<T>);

/// What a compiler can build for: it has a hash, a triple and a datalayout string.
template <class T>
concept Target = has_fields_or_hash<T> && has_triple_string<T> && has_datalayout_string<T>;

using TripleText = Text<127>;
using LayoutText = Text<383>;
using CpuText = Text<63>;
using FeatureText = Text<2047>;

template <Target T>
constexpr TripleText triple(const T& target) {
  if constexpr (requires { target.triple(); })
    return target.triple();
  else
    return target.triple;
}

/// The layout that the given LLVM major uses for the target.
template <Target T>
constexpr LayoutText datalayout(const T& target, unsigned llvm_major) {
  return target.datalayout(llvm_major);
}

/// The target's `kind`; its triple stands in if it has none.
template <Target T>
constexpr TripleText kind(const T& target) {
  if constexpr (HasKind<T>)
    return T::kind;
  else
    return triple(target);
}

/// The LLVM that a value is checked or planned for.
struct Llvm {
  /// 0 stands for any supported version.
  unsigned major = 0;
  /// Asks a linked LLVM about a processor. Its answer outranks the tables.
  bool (*knows)(std::string_view triple, std::string_view cpu) = nullptr;

  constexpr Llvm() = default;
  constexpr Llvm(unsigned version, decltype(knows) ask = nullptr) : major(version), knows(ask) {}
};

}  // namespace targetry
