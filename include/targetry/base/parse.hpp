#pragma once

#include <cstddef>
#include <string_view>

namespace targetry::detail {

constexpr bool is_digit(char c) { return c >= '0' && c <= '9'; }
constexpr char to_lower(char c) { return c >= 'A' && c <= 'Z' ? static_cast<char>(c + 32) : c; }
constexpr bool is_letter(char c) { return to_lower(c) >= 'a' && to_lower(c) <= 'z'; }

/// Removes and returns what precedes the first separator, and removes that separator.
constexpr std::string_view take_until(std::string_view& text, char separator) {
  std::size_t end = 0;
  while (end < text.size() && text[end] != separator) ++end;
  const std::string_view head = text.substr(0, end);
  text.remove_prefix(end < text.size() ? end + 1 : end);
  return head;
}

/// Whether a list with commas holds the name.
constexpr bool is_listed(std::string_view list, std::string_view name) {
  while (!list.empty())
    if (take_until(list, ',') == name) return true;
  return false;
}

constexpr bool take_prefix(std::string_view& text, std::string_view prefix) {
  if (!text.starts_with(prefix)) return false;
  text.remove_prefix(prefix.size());
  return true;
}

/// Reads the whole text as a decimal number that fits 32 bits.
constexpr bool read_number(std::string_view text, unsigned& number) {
  unsigned long long value = 0;
  for (const char c : text) {
    value = value * 10 + static_cast<unsigned char>(c - '0');
    if (!is_digit(c) || value > 0xffffffffU) return false;
  }
  number = static_cast<unsigned>(value);
  return !text.empty();
}

}  // namespace targetry::detail
