#pragma once

#include <targetry/base/parse.hpp>

namespace targetry {
namespace detail {

/// Levenshtein distance of the first 64 characters, ignoring case.
constexpr unsigned edit_distance(std::string_view from, std::string_view to) {
  constexpr std::size_t longest = 64;
  from = from.substr(0, longest);
  to = to.substr(0, longest);
  unsigned row[longest + 1]{};
  for (unsigned j = 0; j <= to.size(); ++j) row[j] = j;
  for (const char c : from) {
    unsigned diagonal = row[0]++;
    for (std::size_t j = 1; j <= to.size(); ++j) {
      const unsigned replaced = diagonal + (to_lower(c) == to_lower(to[j - 1]) ? 0 : 1);
      const unsigned shifted = 1 + (row[j] < row[j - 1] ? row[j] : row[j - 1]);
      diagonal = row[j];
      row[j] = replaced < shifted ? replaced : shifted;
    }
  }
  return row[to.size()];
}

constexpr std::size_t common_prefix(std::string_view a, std::string_view b) {
  std::size_t size = 0;
  while (size < a.size() && size < b.size() && a[size] == b[size]) ++size;
  return size;
}

}  // namespace detail

/// The name that `wrong` most likely meant. Ties go to the longer common prefix.
constexpr std::string_view nearest(std::string_view wrong, const auto& names) {
  std::string_view best;
  unsigned least = ~0U;
  for (const std::string_view name : names) {
    const unsigned distance = detail::edit_distance(wrong, name);
    if (distance < least || (distance == least && detail::common_prefix(wrong, name) >
                                                      detail::common_prefix(wrong, best))) {
      least = distance;
      best = name;
    }
  }
  return best;
}

}  // namespace targetry
