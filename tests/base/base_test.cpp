#include "support/core.hpp"

#include <limits>

TEST_CASE("text appends strings, numbers and versions") {
  tg::Text<63> text = "a";
  text << std::string("b") << 'c' << 0 << -12 << true << tg::Version{7, 8};
  CHECK(text == "abc0-12true7.8");
  CHECK((tg::Text<31>() << std::numeric_limits<std::int64_t>::min()) == "-9223372036854775808");
  CHECK(tg::hex(0xabc) == "0000000000000abc");
}

TEST_CASE("text that does not fit is marked, never cut") {
  const std::string five = "12345";
  tg::Text<4> text = five;
  CHECK(text.overflowed());
  CHECK(text.view().empty());
  CHECK((text << "").overflowed());
  CHECK(tg::Text<40>(text).overflowed());
  CHECK((tg::Text<40>("x") << text).overflowed());
  CHECK_FALSE(tg::Text<5>(five).overflowed());
}

TEST_CASE("a list that does not fit is marked, never cut") {
  tg::List<int, 2> list = {1, 2};
  CHECK(list.contains(2));
  list.push_back(3);
  CHECK(list.overflowed());
  CHECK(list.empty());
}

TEST_CASE("versions parse strictly and compare by number") {
  CHECK(tg::Version::parse("7.8") == tg::Version{7, 8});
  CHECK(tg::Version::parse("14") == tg::Version{14, 0});
  CHECK(tg::Version{7, 10} > tg::Version{7, 8});
  for (const char* bad : {"", "7.", ".8", "7.8.1", "v7", "-7.8", "4294967297.0"})
    CHECK_FALSE(tg::Version::parse(bad));
}

TEST_CASE("the nearest name ignores case and prefers a common prefix") {
  const std::string_view names[] = {"sm_80", "sm_90", "sm_90a"};
  CHECK(tg::nearest("SM90A", names) == "sm_90a");
  CHECK(tg::nearest("sm_9", names) == "sm_90");
}

TEST_CASE("problems nest their paths and keep the first sixteen") {
  tg::Problems inner;
  for (int i = 0; i < 20; ++i) inner.add("arch") << i;
  tg::Problems outer;
  outer.add("target", inner);
  CHECK(outer.size() == 16);
  CHECK(outer[15].field == "target.arch");
  CHECK(outer[15].message == "15");
}
