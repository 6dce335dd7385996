#include "support/core.hpp"

TEST_CASE("macOS decides the AIR and Metal versions, and AIR the triple") {
  CHECK(tg::triple(tg::Metal{}) == "air64_v26-apple-macosx14.0.0");
  CHECK(tg::triple(tg::Metal{.macos = {13, 5}}) == "air64-apple-macosx13.5.0");
  CHECK(tg::triple(tg::Metal{.macos = {26, 0}}) == "air64_v28-apple-macosx26.0.0");
  CHECK(tg::hash(tg::Metal{{15, 0}}) == tg::hash(tg::Metal{{15, 0}, {2, 7}, {3, 2}}));
  CHECK(tg::Metal{.macos = {15, 0}, .air = {2, 5}}.normalized().metal == tg::Version{3, 0});
}

TEST_CASE("versions that do not go together are refused") {
  CHECK(problems_of(tg::Metal{.macos = {10, 15}}) ==
        "macos: macos must be 11.0 or later, got 10.15");
  CHECK(problems_of(tg::Metal{.air = {2, 7}}) == "air: macOS 14.0 takes AIR 2.3 to 2.6, got 2.7");
  CHECK(problems_of(tg::Metal{.metal = {3, 2}}) ==
        "metal: AIR 2.6 takes Metal 2.3 to 3.1, got 3.2");
  CHECK(problems_of(tg::Metal{.metal = {2, 9}}) ==
        "metal: AIR 2.6 takes Metal 2.3 to 3.1, got 2.9");
  CHECK(problems_of(tg::Metal{.downgrader_arguments = {"-v"}}) ==
        "downgrader: downgrader_arguments needs a downgrader");
}
