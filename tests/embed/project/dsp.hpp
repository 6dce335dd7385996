#pragma once

#include <targetry/targetry.hpp>

namespace acme {

struct Dsp {
  static constexpr std::string_view kind = "dsp";
  unsigned lanes = 4;
  targetry::Text<63> note{};
  std::int64_t bias = 0;
  float gain = 1;
  std::array<targetry::Mode, 2> banks{};

  // Not in the order of the members.
  static constexpr auto fields =
      targetry::describe(targetry::field<&Dsp::note>{""}, targetry::field<&Dsp::lanes>{""},
                         targetry::field<&Dsp::bias>{""}, targetry::field<&Dsp::gain>{""},
                         targetry::field<&Dsp::banks>{""});

  constexpr std::string_view triple() const { return "riscv32"; }
  constexpr std::string_view datalayout(unsigned) const { return "e"; }
  constexpr void check(targetry::Problems& problems, targetry::Llvm) const {
    if (lanes == 3) problems.add("lanes") << "3 is not a power of two";
  }
};

}  // namespace acme
