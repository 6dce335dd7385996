#include "support/core.hpp"

TEST_CASE("a layout answers from its string") {
  constexpr tg::DataLayout gcn(tg::datalayout(tg::Gcn{"gfx90a"}, 22));
  CHECK_FALSE(gcn.big_endian());
  CHECK(gcn.pointer_bits(1) == 64);
  CHECK(gcn.pointer_bits(5) == 32);
  CHECK(gcn.pointer_bits(99) == 64);
  CHECK(gcn.index_bits(7) == 32);
  CHECK(gcn.alloca_space() == 5);
  CHECK(gcn.global_space() == 1);
  CHECK(gcn.stack_alignment() == 4);
  CHECK(gcn.integer_alignment(128) == 8);
  CHECK(gcn.vector_alignment(96) == 16);
  CHECK(tg::DataLayout("E").big_endian());
  CHECK(tg::DataLayout().integer_alignment(64) == 4);
}

TEST_CASE("a malformed layout is an error that quotes the part") {
  CHECK(tg::DataLayout::parse("e-i64:63").error ==
        "malformed datalayout at 'i64:63': an alignment must be 8 times a power of two");
  for (const char* bad : {"e-", "-e", "x", "p:0:8", "p:32:32:32:64", "i64:64:32", "m:q", "n0", "A"})
    CHECK_FALSE_MESSAGE(tg::DataLayout::parse(bad), std::string(bad));
}
