#pragma once

#include <targetry/base/message.hpp>
#include <targetry/base/parse.hpp>
#include <targetry/model/concepts.hpp>

#include <boost/hana/at.hpp>

// The short names of targets, as on a command line.
namespace targetry {
namespace detail {

/// The target lists its `names` and has a static `from_name`, which is given one of them.
template <class T>
concept names_itself = requires(std::string_view name) {
  Span<std::string_view>(T::names);
  { T::from_name(name) } -> std::same_as<T>;
};

/// Otherwise its name is the text in its first field.
template <class T>
concept named_by_first_field =
    Described<T> && count_rows<T>() > 0 &&
    StringLike<typename std::remove_cvref_t<decltype(boost::hana::at_c<0>(T::fields))>::type>;

/// The choice that `name` is up to its first colon, ignoring case; empty if there is none.
constexpr std::string_view listed_spelling(std::string_view name, Span<std::string_view> choices) {
  const std::string_view head = take_until(name, ':');
  for (const std::string_view choice : choices) {
    bool same = choice.size() == head.size();
    for (std::size_t i = 0; same && i < head.size(); ++i)
      same = to_lower(choice[i]) == to_lower(head[i]);
    if (same) return choice;
  }
  return {};
}

/// "SM_90" becomes "sm_90", and "GFX90A:XNACK+" "gfx90a:xnack+". Other names stay as they are.
constexpr Message respelled(std::string_view name, Span<std::string_view> choices) {
  Message spelling = listed_spelling(name, choices);
  if (spelling.empty()) return name;
  for (const char c : name.substr(spelling.size())) spelling << to_lower(c);
  return spelling;
}

template <class T>
constexpr T from_name(const Message& name) {
  T target{};
  if constexpr (names_itself<T>)
    target = T::from_name(name);
  else if constexpr (named_by_first_field<T>)
    target.*boost::hana::at_c<0>(T::fields).member = name;
  return target;
}

}  // namespace detail

/// The names of a kind of target: its static `names`, or else the `choices` of its first field.
template <Target T>
constexpr Span<std::string_view> known_names(const T&) {
  if constexpr (detail::names_itself<T>)
    return T::names;
  else if constexpr (detail::named_by_first_field<T>)
    return boost::hana::at_c<0>(T::fields).choices;
  else
    return {};
}

}  // namespace targetry
