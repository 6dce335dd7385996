// RUN: compiles
// RUN: fails NO_HASH has_fields_or_hash
// RUN: fails NO_TRIPLE has_triple_string
// RUN: fails NO_LAYOUT has_datalayout_string
// RUN: fails LAYOUT_OBJECT has_datalayout_string
// RUN: fails OPTIONAL_LAYOUT has_datalayout_string
#include <targetry/targetry.hpp>

#include <optional>

struct Accelerator {
#ifndef NO_HASH
  std::uint64_t hash() const;
#endif
#ifndef NO_TRIPLE
  const char* triple() const;
#endif
#ifdef LAYOUT_OBJECT
  targetry::DataLayout datalayout(unsigned) const;
#elif defined(OPTIONAL_LAYOUT)
  std::optional<std::string_view> datalayout(unsigned) const;
#elif !defined(NO_LAYOUT)
  std::string_view datalayout(unsigned) const;
#endif
};
static_assert(targetry::Target<Accelerator>);
