// RUN: compiles
// RUN: fails OLD_PTX 'sm_90 needs PTX 7.8 or later, got 7.0'
// RUN: fails WAVE32 'gfx90a has no wave32'
// RUN: fails MISSPELT "unknown arch 'gfx90'; did you mean gfx900?"
// RUN: fails BOUNDS 'sm_90 runs at most 1024 threads per block, got 2048'
// RUN: fails OLD_LLVM 'sm_100 needs LLVM 20 or later, got 19'
#include <targetry/targetry.hpp>

namespace tg = targetry;

#ifdef OLD_PTX
static_assert(tg::valid<tg::Ptx{.arch = "sm_90", .ptx_version = {7, 0}}>);
#elif defined(WAVE32)
static_assert(tg::valid<tg::Gcn{.arch = "gfx90a", .wave_size = 32}>);
#elif defined(MISSPELT)
static_assert(tg::valid<tg::Gcn{.arch = "gfx90"}>);
#elif defined(BOUNDS)
static_assert(tg::valid<tg::Job{.target = tg::Ptx{.arch = "sm_90"}, .launch_bounds = {2048}}>);
#elif defined(OLD_LLVM)
static_assert(tg::valid<tg::Ptx{.arch = "sm_100"}, 19>);
#else
static_assert(tg::valid<tg::Ptx{.arch = "sm_90", .ptx_version = {7, 8}}>);
static_assert(tg::valid<tg::Gcn{.arch = "gfx90a", .wave_size = 64}>);
static_assert(tg::valid<tg::Job{.target = tg::Ptx{.arch = "sm_90"}, .launch_bounds = {1024}}>);
static_assert(tg::valid<tg::Ptx{.arch = "sm_100"}, 20>);
static_assert(!tg::valid<tg::Gcn{.arch = "gfx90"}>);
#endif
