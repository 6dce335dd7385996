#pragma once

#include <targetry/reflect/fields.hpp>

// Whether a field table lists every member once. A forgotten member would be missing from hashes.
namespace targetry::detail {

struct AnyMember {
  template <class T>
  operator T() &&;
};

template <class T, class... Members>
constexpr std::size_t count_members() {
  if constexpr (requires { T{Members{}..., AnyMember{}}; })
    return count_members<T, Members..., AnyMember>();
  else
    return sizeof...(Members);
}

template <Described T>
constexpr std::size_t count_rows() {
  return decltype(boost::hana::length(T::fields))::value;
}

/// The first name that stands twice in the table, if any.
template <Described T>
constexpr std::string_view repeated_field() {
  std::string_view repeated;
  for_each_field<T>([&](const auto& row) {
    unsigned seen = 0;
    for_each_field<T>([&](const auto& other) { seen += row.name == other.name ? 1U : 0U; });
    if (seen > 1 && repeated.empty()) repeated = row.name;
  });
  return repeated;
}

template <class T>
concept lists_every_member_once =
    std::is_aggregate_v<T> && count_members<T>() == count_rows<T>() && repeated_field<T>().empty();

/// The same for every type within `T`, so that the error needs no long chain of instantiations.
template <class T>
constexpr bool tables_are_complete() {
  bool complete = true;
  if constexpr (Described<T>) {
    complete = lists_every_member_once<T>;
    for_each_field<T>([&]<class Row>(const Row&) {
      complete = complete && tables_are_complete<typename Row::type>();
    });
  } else if constexpr (ListLike<T>) {
    complete = tables_are_complete<typename T::value_type>();
  }
  return complete;
}

}  // namespace targetry::detail
