// libbpf parses the objects. Nothing is loaded into the kernel.
#include "support/glue.hpp"

#include <bpf/libbpf.h>

#include <bit>

namespace {

using Object = std::unique_ptr<bpf_object, decltype(&bpf_object__close)>;

Object open(tg::Job<tg::Bpf> job, std::string_view ir) {
  job.target.big_endian = std::endian::native == std::endian::big;
  const Outcome outcome = compile(job, ir, {});
  REQUIRE(outcome.error == "");
  Object object(bpf_object__open_mem(outcome.bytes.data(), outcome.bytes.size(), nullptr),
                bpf_object__close);
  REQUIRE(object != nullptr);
  return object;
}

const bpf_program* program(const Object& object, const char* name) {
  const bpf_program* found = bpf_object__find_program_by_name(object.get(), name);
  REQUIRE(found != nullptr);
  return found;
}

/// The numbers of the helpers that a program calls.
std::vector<int> helpers_of(const bpf_program* code) {
  std::vector<int> numbers;
  for (const bpf_insn& instruction :
       tg::Span(bpf_program__insns(code), bpf_program__insn_cnt(code)))
    if (instruction.code == (BPF_JMP | BPF_CALL) && instruction.src_reg == 0)
      numbers.push_back(instruction.imm);
  return numbers;
}

constexpr std::string_view two_programs = R"(
@count = global i64 0
@random = internal global ptr inttoptr (i64 7 to ptr)
define internal i32 @low_half(i64 %x) noinline {
  %half = trunc i64 %x to i32
  ret i32 %half
}
define i32 @plain(ptr %context) {
  %time = call i64 inttoptr (i64 5 to ptr)()
  atomicrmw add ptr @count, i64 1 monotonic
  %result = call i32 @low_half(i64 %time)
  ret i32 %result
}
define i32 @probe(ptr %context) section "kprobe/do_exit" {
  %helper = load ptr, ptr @random
  %result = call i32 %helper()
  ret i32 %result
})";

}  // namespace

TEST_CASE("libbpf finds programs, types, helper calls and data, for every CPU") {
  for (const unsigned cpu : {1U, 2U, 3U, 4U})
    for (const unsigned level : {0U, 2U}) {
      const Object object =
          open({.target = {.cpu = cpu, .section = "xdp", .license = "GPL"}, .opt_level = level},
               two_programs);
      CHECK(bpf_program__type(program(object, "plain")) == BPF_PROG_TYPE_XDP);
      CHECK(bpf_program__type(program(object, "probe")) == BPF_PROG_TYPE_KPROBE);
      CHECK(helpers_of(program(object, "plain")) == std::vector{5});
      CHECK(helpers_of(program(object, "probe")) == std::vector{7});
      CHECK(bpf_object__find_program_by_name(object.get(), "low_half") == nullptr);
      CHECK(bpf_map__value_size(bpf_object__next_map(object.get(), nullptr)) == 8);
    }
}

TEST_CASE("in the default section, a program waits for the loader to give it a type") {
  CHECK(bpf_program__type(program(open({}, two_programs), "plain")) == BPF_PROG_TYPE_UNSPEC);
}
