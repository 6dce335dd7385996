// RUN: compiles
// RUN: fails TARGET "'fields' must list every member"
// RUN: fails JOB "'fields' must list every member"
// RUN: fails RUN_TIME "'fields' must list every member"
// RUN: fails PLAN "'fields' must list every member"
#include <targetry/targetry.hpp>

namespace tg = targetry;

struct Dsp {
  unsigned lanes = 4;
#if defined(TARGET) || defined(JOB) || defined(RUN_TIME) || defined(PLAN)
  bool forgotten = false;
#endif
  static constexpr auto fields = tg::describe(tg::field<&Dsp::lanes>{""});
  constexpr std::string_view triple() const { return "riscv32"; }
  constexpr std::string_view datalayout(unsigned) const { return "e"; }
};

#ifdef JOB
static_assert(tg::hash(tg::Job<Dsp>{}) != 0);
#elif defined(RUN_TIME)
std::uint64_t key(const tg::Job<Dsp>& job) { return tg::hash(job); }
#elif defined(PLAN)
tg::Plan plan() { return tg::plan(Dsp{}, 22); }
#else
static_assert(tg::hash(Dsp{}) != 0);
#endif
