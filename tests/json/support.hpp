#pragma once

#include "support/core.hpp"

#include <targetry/json.hpp>

inline std::string lines(const std::vector<std::string>& errors) {
  std::string all;
  for (const std::string& error : errors) all.append(all.empty() ? "" : "\n").append(error);
  return all;
}

template <class T = tg::AnyJob>
std::string errors_in(std::string_view text, tg::Llvm llvm = {}) {
  return lines(tg::json::read<T>(text, llvm).errors);
}

/// Whether `result` has no errors and holds this job, or the default job on this target.
inline bool holds(const auto& result, const auto& expected) {
  return result && *result == tg::AnyJob(tg::as_job(expected));
}
