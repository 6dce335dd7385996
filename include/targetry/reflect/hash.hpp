#pragma once

#include <targetry/base/version.hpp>
#include <targetry/base/xxh64.hpp>
#include <targetry/reflect/coverage.hpp>

#include <bit>

namespace targetry {

template <class T>
concept HasOwnHash = requires(const T& value) {
  { value.hash() } -> std::convertible_to<std::uint64_t>;
};

template <class T>
concept HasKind = requires { std::string_view(T::kind); };

template <class T>
concept Hashable = HasOwnHash<T> || Described<T>;

namespace detail {

/// Appends a value in the format that docs/caching.md specifies.
template <class T>
constexpr void append(Xxh64& stream, const T& value) {
  if constexpr (std::same_as<T, bool>) {
    stream.integer(value ? 1 : 0, 1);
  } else if constexpr (std::is_integral_v<T> || std::is_enum_v<T>) {
    stream.integer(static_cast<std::uint64_t>(value), 8);
  } else if constexpr (std::is_floating_point_v<T>) {
    // Adding zero turns -0.0 into 0.0, which compares equal to it.
    stream.integer(std::bit_cast<std::uint64_t>(static_cast<double>(value) + 0.0), 8);
  } else if constexpr (std::same_as<T, Version>) {
    stream.integer(value.major, 4).integer(value.minor, 4);
  } else if constexpr (Hashable<T>) {
    if constexpr (HasKind<T>) append(stream, std::string_view(T::kind));
    if constexpr (HasOwnHash<T>) {
      stream.integer(value.hash(), 8);
    } else {
      const T& normal = normalized(value);
      for_each_field<T>([&](const auto& row) { append(stream, normal.*row.member); });
    }
  } else if constexpr (StringLike<T>) {
    const std::string_view text = value;
    stream.integer(text.size(), 4).bytes(text);
  } else {
    static_assert(ListLike<T>, "a field must be a number, enum, text, list or described type");
    stream.integer(value.size(), 4);
    for (const auto& item : value) append(stream, item);
  }
}

}  // namespace detail

/// The same at compile time and at run time, on every compiler and host.
template <Hashable T>
constexpr std::uint64_t hash(const T& value) {
  if constexpr (HasOwnHash<T>) {
    return value.hash();
  } else {
    detail::incomplete_table<T>().refuse();
    Xxh64 stream;
    detail::append(stream, value);
    return stream.finish();
  }
}

}  // namespace targetry
