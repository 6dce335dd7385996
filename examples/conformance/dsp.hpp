#pragma once

#include <targetry/targetry.hpp>

namespace tg = targetry;

struct Dsp {
  static constexpr std::string_view kind = "dsp";
  unsigned lanes = 4;
  static constexpr auto fields = tg::describe(tg::field<&Dsp::lanes>{"SIMD width.", 64});

  constexpr std::string_view triple() const { return "riscv32-unknown-elf"; }
  constexpr std::string_view datalayout(unsigned) const { return "e-m:e-p:32:32-i64:64-n32-S128"; }
  constexpr void check(tg::Problems& problems, tg::Llvm) const {
    if (!std::has_single_bit(lanes)) problems.add("lanes") << lanes << " is not a power of two";
  }
};

static_assert(tg::conforms<Dsp>);
