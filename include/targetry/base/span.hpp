#pragma once

#include <cstddef>

namespace targetry {

/// A view of a table. `std::span` costs a fifth of the time of including targetry.hpp.
template <class T>
class Span {
 public:
  constexpr Span() = default;
  constexpr Span(const T* first, std::size_t count) : first_(first), count_(count) {}
  template <std::size_t Count>
  constexpr Span(const T (&table)[Count]) : Span(table, Count) {}
  template <class Table>
    requires requires(const Table& table, const T* first) { first = table.data(); }
  constexpr Span(const Table& table) : Span(table.data(), table.size()) {}

  constexpr const T* begin() const { return first_; }
  constexpr const T* end() const { return first_ + count_; }
  constexpr std::size_t size() const { return count_; }
  constexpr bool empty() const { return count_ == 0; }
  constexpr const T& operator[](std::size_t index) const { return first_[index]; }

 private:
  const T* first_ = nullptr;
  std::size_t count_ = 0;
};

}  // namespace targetry
