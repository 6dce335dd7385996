#pragma once

#include <targetry/reflect/diff.hpp>
#include <targetry/reflect/members.hpp>

namespace targetry::detail {

/// What a row of a field table says about its values.
struct Limits {
  std::uint64_t max = ~std::uint64_t{0};
  Span<std::string_view> choices{};
};

/// Calls `visit(path, value, limits)` for each field, at any depth, that has no fields of its own.
/// An aggregate without a table is entered by its members.
template <class Object>
constexpr void for_each_leaf(Object& value, const auto& visit, const FieldPath& path = {},
                             [[maybe_unused]] Limits limits = {}) {
  using T = std::remove_const_t<Object>;
  if constexpr (Described<T>)
    for_each_field<T>([&](const auto& row) {
      for_each_leaf(value.*row.member, visit, member_path(path, row.name), {row.max, row.choices});
    });
  else if constexpr (Decomposable<T> && !ListLike<T> && !std::same_as<T, Version>)
    for_each_member(value, [&](auto member, auto& inner) {
      for_each_leaf(inner, visit, member_path(path, member.name));
    });
  else
    visit(path, value, limits);
}

/// Gives a value the sample numbered 0, 1 or 2. For a number or a list, sample 0 is what it holds.
/// Returns false for a type that has no samples.
template <class T>
constexpr bool take_sample(T& value, unsigned sample, [[maybe_unused]] Limits limits) {
  if constexpr (std::same_as<T, bool>) {
    value = value != (sample == 1);
  } else if constexpr (NamedEnum<T>) {
    value = static_cast<T>((static_cast<std::size_t>(value) + sample) % names_of(value).size());
  } else if constexpr (std::is_enum_v<T>) {
    value = static_cast<T>(static_cast<std::uint64_t>(value) ^ (sample & 1));
  } else if constexpr (std::is_floating_point_v<T>) {
    value = value / static_cast<T>(sample + 1) + static_cast<T>(sample);
  } else if constexpr (std::is_integral_v<T>) {
    // The larger step survives a `normalized` that rounds.
    const auto number = static_cast<std::uint64_t>(value);
    const std::uint64_t step = sample == 2 ? number + 2 : sample;
    value = static_cast<T>(number < limits.max ? number + step : number - sample);
  } else if constexpr (std::same_as<T, Version>) {
    value.major += sample;
  } else if constexpr (StringLike<T> && !std::is_array_v<T>) {
    constexpr const char* texts[] = {"a", "b", "c"};
    value = texts[sample];
    if constexpr (!std::is_pointer_v<T>)
      if (limits.choices.size() > 1) value = limits.choices[sample % limits.choices.size()];
  } else if constexpr (ListLike<T>) {
    if (sample == 0) return true;
    if constexpr (requires { value.push_back({}); })
      if (value.empty()) value.push_back({});
    for (auto& item : value)
      for_each_leaf(item, [&](auto&, auto& leaf, Limits own) { take_sample(leaf, sample, own); });
  } else {
    return false;
  }
  return true;
}

}  // namespace targetry::detail
