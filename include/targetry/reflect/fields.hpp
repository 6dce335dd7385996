#pragma once

#include <targetry/base/span.hpp>
#include <targetry/base/text.hpp>

#include <boost/hana/basic_tuple.hpp>
#include <boost/hana/unpack.hpp>

namespace targetry {
namespace detail {

/// The identifier that ends the compiler's own spelling of `Member`.
template <auto Member>
constexpr auto member_name() {
  std::string_view name = __PRETTY_FUNCTION__;
  while (name.ends_with(']') || name.ends_with(')')) name.remove_suffix(1);
  std::size_t start = name.size();
  while (start > 0 && name[start - 1] != ':' && name[start - 1] != '.') --start;
  return name.substr(start);
}

struct NameProbe {
  int probe;
};
static_assert(member_name<&NameProbe::probe>() == "probe",
              "targetry reads field names from __PRETTY_FUNCTION__: drop -fno-pretty-templates");

template <class Class, class Value>
std::type_identity<Value> member_type(Value Class::*);

}  // namespace detail

/// One row of a field table.
template <auto Member>
struct field {
  using type = typename decltype(detail::member_type(Member))::type;
  static constexpr auto member = Member;
  static constexpr std::string_view name = detail::member_name<Member>();

  std::string_view doc{};
  /// The largest value of an integer field.
  std::uint64_t max = ~std::uint64_t{0};
  /// Well-known values of a text field, for schemas and for spelling.
  Span<std::string_view> choices{};
};

/// A field table. Hash, diff, JSON and schemas all follow from it.
template <class... Field>
constexpr boost::hana::basic_tuple<Field...> describe(const Field&... fields) {
  return boost::hana::basic_tuple<Field...>{fields...};
}

template <class T>
concept Described = requires { boost::hana::length(T::fields); };

/// An enumeration whose values are 0, 1, ... and that has a function `names_of(E)` beside it.
template <class E>
concept NamedEnum = std::is_enum_v<E> && requires(E value) { names_of(value); };

template <class T>
concept ListLike = !StringLike<T> && requires(const T& list) {
  list.begin() != list.end();
  list.size();
};

/// Calls `visit` with each row of the table, in order.
template <Described T>
constexpr void for_each_field(auto&& visit) {
  boost::hana::unpack(T::fields, [&](const auto&... row) { (visit(row), ...); });
}

/// The name of a value, or nothing if it is not one of the enumerators.
template <NamedEnum E>
constexpr std::string_view name_of(E value) {
  const auto names = names_of(value);
  const auto index = static_cast<std::size_t>(value);
  return index < names.size() ? names[index] : std::string_view{};
}

/// The one spelling of a value that all values of equal meaning share.
template <class T>
constexpr decltype(auto) normalized(const T& value) {
  if constexpr (requires { value.normalized(); })
    return value.normalized();
  else
    return value;
}

}  // namespace targetry
