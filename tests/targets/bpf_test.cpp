#include "support/core.hpp"

TEST_CASE("BPF has both byte orders") {
  for (const bool big : {false, true}) {
    const tg::Bpf target{.big_endian = big};
    CHECK(tg::triple(target) == (big ? "bpfeb" : "bpfel"));
    CHECK(tg::Bpf::from_name(target.name()) == target);
    CHECK(tg::DataLayout::parse(tg::datalayout(target, 22))->big_endian() == big);
  }
}

TEST_CASE("a bad BPF target is refused") {
  CHECK(problems_of(tg::Bpf{.cpu = 0}) == "cpu: cpu must be 1 to 4, got 0");
  CHECK(problems_of(tg::Bpf{.cpu = 5}) == "cpu: cpu must be at most 4, got 5");
  for (const char* section : {"", ".text", "license"})
    CHECK(
        problems_of(tg::Bpf{.section = section}).starts_with("section: libbpf finds no programs"));
}
