// What a compiler can prove about its targets without LLVM.

#include "dsp.hpp"

#include <targetry/devices.hpp>

#include <iostream>

static_assert(tg::valid<Dsp{.lanes = 8}>);

constexpr tg::Spirv device{
    .version = {1, 4}, .extensions = "SPV_EXT_shader_atomic_float_add", .fp64 = false};
constexpr tg::Bpf filter{.cpu = 4, .section = "xdp", .license = "GPL"};
static_assert(tg::valid<device> && tg::valid<filter>);

struct Arguments {
  const float* input;
  unsigned count;
};
static_assert(tg::same_layout<Arguments, tg::Ptx{.arch = "sm_90"}>);
static_assert(!tg::same_layout<Arguments, Dsp{}>);  // Its pointers have 32 bits.

static_assert(tg::runs_on(tg::Ptx{.arch = "sm_100f"}, tg::Ptx{.arch = "sm_103"}));
static_assert(!tg::runs_on(tg::Gcn{.arch = "gfx90a:xnack+"}, tg::Gcn{.arch = "gfx90a:xnack-"}));

constexpr auto best = tg::best_target(tg::Ptx{.arch = "sm_90"}, /*llvm=*/22, /*cuda=*/{12, 4});
static_assert(*best == tg::Ptx{.arch = "sm_90a", .ptx_version = {8, 4}});

int main() {
  for (const auto& [field, left, right] : tg::diff(Dsp{}, Dsp{.lanes = 8}))
    std::cout << field.view() << ": " << left.view() << " and " << right.view() << '\n';
}
