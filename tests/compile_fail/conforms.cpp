// RUN: compiles
// RUN: fails FORGOTTEN "law of the table: fused is not in 'fields'"
// RUN: fails FORGOTTEN_INSIDE "law of the table: cache.ways is not in 'fields'"
// RUN: fails TWICE "law of the table: lanes is in 'fields' twice"
// RUN: fails C_ARRAY 'law of the table: banks is a C array'
// RUN: fails LOST_BY_NORMALIZING 'law of the hash: the hash does not react to lanes'
// RUN: fails OWN_HASH 'law of the hash: the hash does not react to fused'
// RUN: fails LOOSE_EQUALITY 'law of equality: == ignores fused'
// RUN: fails UNSTEADY 'law of equality: normalized() changes the hash for a value of lanes'
// RUN: fails LAYOUT "law of the layout: for LLVM 20, malformed datalayout at 'p:32'"
// RUN: fails LAYOUT_WHEN_FUSED 'law of the layout: with fused = true, for LLVM 19'
// RUN: fails TRIPLE "law of the triple: malformed triple 'riscv32 elf'"
// RUN: fails NO_TRIPLE 'law of the concept: a target needs a triple string'
// RUN: fails PROPERTY 'law of separation: opt_level is a property of Job'
#include <targetry/targetry.hpp>

namespace tg = targetry;

namespace {

struct Cache {
  unsigned kib = 32;
#ifdef FORGOTTEN_INSIDE
  unsigned ways = 4;
#endif
  static constexpr auto fields = tg::describe(tg::field<&Cache::kib>{""});
};

struct Dsp {
  unsigned lanes = 4;
  bool fused = false;
  Cache cache{};
#ifdef PROPERTY
  unsigned opt_level = 2;
#elif defined(C_ARRAY)
  unsigned banks[2]{};
#endif

  static constexpr auto fields = tg::describe(tg::field<&Dsp::lanes>{""},
#ifdef TWICE
                                              tg::field<&Dsp::lanes>{""},
#elif !defined(FORGOTTEN)
                                              tg::field<&Dsp::fused>{""},
#endif
#ifdef PROPERTY
                                              tg::field<&Dsp::opt_level>{""},
#elif defined(C_ARRAY)
                                              tg::field<&Dsp::banks>{""},
#endif
                                              tg::field<&Dsp::cache>{""});

#ifdef LOST_BY_NORMALIZING
  constexpr Dsp normalized() const { return {.fused = fused, .cache = cache}; }
#elif defined(UNSTEADY)
  constexpr Dsp normalized() const { return {lanes + 1, fused, cache}; }
#elif defined(OWN_HASH)
  constexpr std::uint64_t hash() const { return lanes * 1000 + cache.kib; }
#elif defined(LOOSE_EQUALITY)
  constexpr bool operator==(const Dsp& other) const { return lanes == other.lanes; }
#endif

#ifdef TRIPLE
  constexpr std::string_view triple() const { return "riscv32 elf"; }
#elif !defined(NO_TRIPLE)
  constexpr std::string_view triple() const { return "riscv32-unknown-elf"; }
#endif

  constexpr std::string_view datalayout([[maybe_unused]] unsigned major) const {
#ifdef LAYOUT
    if (major == 20) return "e-p:32";
#elif defined(LAYOUT_WHEN_FUSED)
    if (fused) return "e-p:32";
#endif
    return "e-p:32:32";
  }
};

}  // namespace

static_assert(tg::conforms<Dsp>);
