#include "support/core.hpp"

TEST_CASE("the SPIR-V triple holds the width and the version") {
  CHECK(tg::triple(tg::Spirv{}) == "spirv64v1.2-unknown-unknown");
  CHECK(tg::triple(tg::Spirv{.bits = 32, .version = {1, 5}}) == "spirv32v1.5-unknown-unknown");
  CHECK(tg::DataLayout::parse(tg::datalayout(tg::Spirv{.bits = 32}, 22))->pointer_bits() == 32);
  CHECK(tg::hash(tg::Spirv{}) == tg::hash(tg::Spirv{.version = {1, 2}}));
}

TEST_CASE("SPIR-V extensions are a set") {
  const tg::Spirv one{.extensions = "SPV_KHR_float_controls,SPV_EXT_optnone"};
  const tg::Spirv other{.extensions = "SPV_EXT_optnone,SPV_KHR_float_controls,SPV_EXT_optnone"};
  CHECK(tg::hash(one) == tg::hash(other));
  CHECK(tg::hash(one) != tg::hash(tg::Spirv{.extensions = "SPV_EXT_optnone"}));
  CHECK(tg::plan(one, 22).features == "+SPV_EXT_optnone,+SPV_KHR_float_controls");
}

TEST_CASE("a bad SPIR-V target is refused") {
  CHECK(problems_of(tg::Spirv{.bits = 16}) == "bits: bits must be 32 or 64, got 16");
  CHECK(problems_of(tg::Spirv{.version = {1, 7}}) ==
        "version: unknown SPIR-V version 1.7; use 1.0 to 1.6");
  CHECK(problems_of(tg::Spirv{}, 19) == ": LLVM 19 has no SPIR-V back end; link LLVM 20 or later");
  CHECK(problems_of(tg::Spirv{.extensions = "all"})
            .starts_with("extensions: unknown extension 'all'"));
  CHECK(problems_of(tg::Spirv{.extensions = "SPV_INTEL_int4"}, 20) ==
        "extensions: SPV_INTEL_int4 needs LLVM 21 or later, got 20");
}
