#include "support/core.hpp"

static_assert(tg::valid<tg::Native{}>);

TEST_CASE("every platform is found and valid") {
  for (const tg::NativePlatform& platform : tg::native_platforms) {
    CHECK(tg::triple(tg::Native{platform.name}) == platform.triple);
    CHECK(problems_of(tg::Native{platform.name}).empty());
  }
}

TEST_CASE("a native target is concrete and well formed") {
  CHECK(problems_of(tg::Native{"x86-64-linux"}).ends_with("did you mean x86_64-linux?"));
  CHECK(problems_of(tg::Native{.cpu = "native"}).starts_with("cpu: 'native' names no CPU"));
  CHECK(problems_of(tg::Native{.features = "+avx,fma"}).ends_with("got 'fma'"));
}
