#pragma once

#include <concepts>
#include <cstddef>
#include <cstdint>
#include <string_view>
#include <type_traits>

namespace targetry {

template <class T>
concept StringLike = std::is_convertible_v<const T&, std::string_view>;

namespace detail {
// Not constexpr: a constant expression that gets here fails, and the error shows this name.
inline std::uint32_t value_exceeds_its_capacity(std::uint32_t capacity) { return capacity + 1; }
}  // namespace detail

/// A string stored inline, so that its owner can be a template argument.
///
/// Text that does not fit is never cut. At compile time it is an error; at run time the value
/// becomes empty and `overflowed()`, which `check` reports.
template <std::size_t Capacity>
struct Text {
  static constexpr std::size_t capacity = Capacity;

  // Public only because template arguments cannot have private members.
  char chars[Capacity + 1]{};
  std::uint32_t length = 0;

  constexpr Text() = default;
  // Overloads that are not templates keep each string literal from costing an instantiation.
  constexpr Text(const char* text)
      : length(std::string_view(text).size() <= Capacity
                   ? static_cast<std::uint32_t>(std::string_view(text).size())
                   : detail::value_exceeds_its_capacity(Capacity)) {
    std::char_traits<char>::copy(chars, text, size());
  }
  constexpr Text(std::string_view text) : length(fitting(text.size())) { text.copy(chars, size()); }
  template <std::size_t Other>
  constexpr Text(const Text<Other>& text) : length(fitting(text.overflowed() ? ~0U : text.size())) {
    std::char_traits<char>::copy(chars, text.data(), size());
  }
  template <class String>
    requires std::is_class_v<String> && StringLike<String>
  constexpr Text(const String& text) : Text(std::string_view(text)) {}

  constexpr bool overflowed() const { return length > Capacity; }
  constexpr std::size_t size() const { return overflowed() ? 0 : length; }
  constexpr bool empty() const { return size() == 0; }
  constexpr const char* data() const { return overflowed() ? "" : chars; }
  constexpr const char* c_str() const { return data(); }
  constexpr std::string_view view() const { return {data(), size()}; }
  constexpr operator std::string_view() const { return view(); }

  constexpr Text& operator<<(std::string_view text) {
    const std::size_t start = length;
    length = fitting(start + text.size());
    if (!overflowed()) std::char_traits<char>::copy(chars + start, text.data(), text.size());
    return *this;
  }

  template <std::size_t Other>
  constexpr Text& operator<<(const Text<Other>& text) {
    if (text.overflowed()) length = fitting(~0U);
    return *this << text.view();
  }

  template <std::integral Integer>
  constexpr Text& operator<<(Integer number) {
    if constexpr (std::same_as<Integer, char>) {
      return *this << std::string_view(&number, 1);
    } else if constexpr (std::same_as<Integer, bool>) {
      return *this << (number ? "true" : "false");
    } else {
      const bool negative = std::is_signed_v<Integer> && static_cast<std::int64_t>(number) < 0;
      const auto bits = static_cast<std::uint64_t>(number);
      const std::uint64_t magnitude = negative ? 0 - bits : bits;
      if (negative) *this << '-';
      if (magnitude >= 10) *this << magnitude / 10;
      return *this << static_cast<char>('0' + magnitude % 10);
    }
  }

  template <class Printable>
    requires requires(const Printable& value, Text& out) { value.print(out); }
  constexpr Text& operator<<(const Printable& value) {
    value.print(*this);
    return *this;
  }

  constexpr bool operator==(std::string_view other) const { return view() == other; }
  // Without this overload, comparing two texts is ambiguous with the reversed operator.
  template <std::size_t Other>
  constexpr bool operator==(const Text<Other>& other) const {
    return view() == other.view();
  }

 private:
  static constexpr std::uint32_t fitting(std::size_t size) {
    if (size <= Capacity) return static_cast<std::uint32_t>(size);
    return detail::value_exceeds_its_capacity(Capacity);
  }
};

/// The 16 hexadecimal digits of a hash.
constexpr Text<16> hex(std::uint64_t value) {
  Text<16> digits;
  for (int shift = 60; shift >= 0; shift -= 4) digits << "0123456789abcdef"[(value >> shift) & 15];
  return digits;
}

}  // namespace targetry
