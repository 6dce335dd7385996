#pragma once

#include <targetry/base/text.hpp>

#include <initializer_list>

namespace targetry {

/// A list stored inline, so that its owner can be a template argument. Overflows like `Text`.
template <class T, std::size_t Capacity>
struct List {
  using value_type = T;
  static constexpr std::size_t capacity = Capacity;

  T items[Capacity]{};
  std::uint32_t length = 0;

  constexpr List() = default;
  constexpr List(std::initializer_list<T> values) : List(filled(values)) {}

  constexpr void push_back(const T& value) {
    if (length < Capacity)
      items[length++] = value;
    else
      length = detail::value_exceeds_its_capacity(Capacity);
  }

  constexpr bool overflowed() const { return length > Capacity; }
  constexpr std::size_t size() const { return overflowed() ? 0 : length; }
  constexpr bool empty() const { return size() == 0; }
  constexpr T* begin() { return items; }
  constexpr T* end() { return items + size(); }
  constexpr const T* begin() const { return items; }
  constexpr const T* end() const { return items + size(); }
  constexpr T& operator[](std::size_t index) { return items[index]; }
  constexpr const T& operator[](std::size_t index) const { return items[index]; }

  constexpr bool contains(const auto& wanted) const {
    for (const T& item : *this)
      if (item == wanted) return true;
    return false;
  }

  // In a constant expression, g++ 12 fails on the defaulted comparison of an array of classes.
  constexpr bool operator==(const List& other) const
    requires requires(const T& item) { item == item; }
  {
    bool equal = length == other.length;
    for (std::size_t i = 0; equal && i < size(); ++i) equal = items[i] == other.items[i];
    return equal;
  }

 private:
  // g++ 12 does not let this constructor change `length` if the list is part of a const aggregate.
  static constexpr List filled(std::initializer_list<T> values) {
    List list;
    for (const T& value : values) list.push_back(value);
    return list;
  }
};

}  // namespace targetry
