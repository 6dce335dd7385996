// RUN: compiles
// RUN: fails IGNORES_TEXT 'law of the hash: the hash does not react to core'
// RUN: fails NOT_CONSTEXPR 'law of constants'
#include <targetry/targetry.hpp>

namespace tg = targetry;

struct Npu {
  unsigned tiles = 2;
  std::string_view core = "v1";

#ifdef IGNORES_TEXT
  constexpr std::uint64_t hash() const { return tiles + core.size(); }
#elif defined(NOT_CONSTEXPR)
  std::uint64_t hash() const;
#else
  constexpr std::uint64_t hash() const {
    return tg::Xxh64().integer(tiles, 4).bytes(core).finish();
  }
#endif
  constexpr const char* triple() const { return "riscv64"; }
  constexpr const char* datalayout(unsigned) const { return "e"; }
};

static_assert(tg::conforms<tg::Job<Npu>>);
