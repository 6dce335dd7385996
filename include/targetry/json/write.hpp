#pragma once

#include <targetry/json/composites.hpp>

#include <variant>

namespace targetry::json {

/// Every field, as given and in the table's order. `dump` makes text of the result.
template <Described T>
Json write(const T& value) {
  return detail::Codec<T>::write(value);
}

template <class... T>
Json write(const std::variant<Job<T>...>& any) {
  return std::visit([](const auto& job) { return json::write(job); }, any);
}

}  // namespace targetry::json
