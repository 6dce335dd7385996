#pragma once

#include <targetry/targetry.hpp>

#include <doctest/doctest.h>

#include <ostream>
#include <string>

namespace tg = targetry;

template <std::size_t Capacity>
struct doctest::StringMaker<tg::Text<Capacity>> {
  static String convert(const tg::Text<Capacity>& text) { return text.c_str(); }
};

/// All that `check` finds, as "field: message" lines.
inline std::string problems_of(const auto& value, tg::Llvm llvm = {}) {
  std::string all;
  for (const tg::Problem& problem : tg::check(value, llvm))
    all.append(all.empty() ? "" : "\n").append(problem.field).append(": ").append(problem.message);
  return all;
}

/// A target from outside the library.
struct Dsp {
  static constexpr std::string_view kind = "dsp";
  unsigned lanes = 4;
  static constexpr auto fields = tg::describe(tg::field<&Dsp::lanes>{"SIMD width."});
  constexpr std::string_view triple() const { return "riscv32-unknown-elf"; }
  constexpr std::string_view datalayout(unsigned) const { return "e-m:e-p:32:32-i64:64-n32-S128"; }
};
