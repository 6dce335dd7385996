#pragma once

// Makes every described type a `boost::hana::Struct`. Not part of targetry.hpp, as Hana's Struct
// algorithms are slow to include.

#include <targetry/reflect/fields.hpp>

#include <boost/hana/accessors.hpp>
#include <boost/hana/concept/struct.hpp>
#include <boost/hana/pair.hpp>
#include <boost/hana/string.hpp>
#include <boost/hana/tuple.hpp>

#include <utility>

namespace targetry::detail {

template <class Row, std::size_t... Index>
constexpr auto hana_accessor(std::index_sequence<Index...>) {
  return boost::hana::make_pair(boost::hana::string_c<Row::name[Index]...>,
                                [](auto&& object) -> decltype(auto) {
                                  return std::forward<decltype(object)>(object).*Row::member;
                                });
}

}  // namespace targetry::detail

template <targetry::Described T>
struct boost::hana::accessors_impl<T> {
  static constexpr auto apply() {
    return hana::unpack(T::fields, []<class... Row>(const Row&...) {
      return hana::make_tuple(
          targetry::detail::hana_accessor<Row>(std::make_index_sequence<Row::name.size()>{})...);
    });
  }
};
