#include "support/core.hpp"

#include <set>

namespace {

using GcnJob = tg::Job<tg::Gcn>;
constexpr tg::Gcn mi250{.arch = "gfx90a"};
constexpr tg::Ptx hopper{.arch = "sm_90"};

struct HashedByHand {
  unsigned id = 0;
  constexpr std::uint64_t hash() const { return id; }
  constexpr const char* triple() const { return "wasm32-unknown-unknown"; }
  constexpr const char* datalayout(unsigned major) const { return major == 21 ? "p:32" : "e"; }
};

}  // namespace

static_assert(tg::Target<tg::Ptx> && tg::Target<tg::Gcn> && tg::Target<tg::Native>);
static_assert(tg::Target<Dsp> && tg::Target<HashedByHand> && !tg::Target<GcnJob>);
static_assert(tg::plan(hopper, 22).cpu == "sm_90");

TEST_CASE("the slug changes with what changes the library") {
  const GcnJob jobs[] = {{mi250},
                         {{"gfx942"}},
                         {{"gfx90a:xnack+"}},
                         {{.arch = "gfx90a", .code_object_version = 6}},
                         {.target = mi250, .always_inline = true},
                         {.target = mi250, .debug_info = tg::DebugInfo::none},
                         {.target = mi250, .fp = {.flush_denormals = true}},
                         {.target = mi250, .fp = {.approx_sqrt = true}},
                         {.target = mi250, .fp = {.finite_only = true}}};
  std::set<std::string> slugs;
  for (const GcnJob& job : jobs) slugs.emplace(tg::runtime_slug(job));
  CHECK(slugs.size() == std::size(jobs));
  CHECK(tg::runtime_slug(jobs[2]).view().starts_with("gcn-gfx90a-"));
  CHECK(tg::runtime_slug(jobs[4]).view().ends_with("-inline"));
}

TEST_CASE("the slug, and the library's pipeline, change with nothing else") {
  const GcnJob job{.target = mi250,
                   .inline_kernel_body = false,
                   .opt_level = 0,
                   .inline_limit = 5,
                   .launch_bounds = {64, 2},
                   .fp = {.contract = true, .approx_div = true},
                   .budget = {32}};
  CHECK(tg::runtime_slug(job) == tg::runtime_slug(mi250));
  CHECK(tg::plan(job, 22).library_pipeline.text == tg::plan(mi250, 22).library_pipeline.text);
}

TEST_CASE("a hand-written hash reaches the job's") {
  CHECK(tg::hash(HashedByHand{7}) == 7);
  CHECK(tg::hash(tg::Job{.target = HashedByHand{1}}) !=
        tg::hash(tg::Job{.target = HashedByHand{2}}));
}

TEST_CASE("a layout is checked for the LLVM in question") {
  CHECK(problems_of(HashedByHand{}, 22).empty());
  CHECK(problems_of(HashedByHand{}).starts_with("datalayout: malformed datalayout at 'p:32'"));
}

TEST_CASE("all of a job's problems are found together") {
  CHECK(problems_of(GcnJob{.target = {.arch = "gfx1100", .xnack = tg::Mode::on}, .opt_level = 4}) ==
        "target.xnack: gfx1100 has no xnack\nopt_level: opt_level must be at most 3, got 4");
  CHECK(problems_of(tg::Ptx{std::string(16, 'x')}) == "arch: arch holds at most 15 characters");
}

TEST_CASE("launch bounds stay within the hardware's") {
  const auto bounded = [](const auto& target, tg::LaunchBounds bounds) {
    return problems_of(tg::Job{.target = target, .launch_bounds = bounds});
  };
  CHECK(bounded(hopper, {1024, 2}).empty());
  CHECK(bounded(mi250, {1025}).ends_with("gfx90a runs at most 1024 threads per block, got 1025"));
  CHECK(bounded(hopper, {1024, 3})
            .ends_with("2048 threads per multiprocessor, got 3 blocks of 1024"));
  CHECK(bounded(hopper, {32, 33}).ends_with("32 blocks per multiprocessor, got 33"));
  CHECK(bounded(hopper, {0, 2}).ends_with("needs max_threads_per_block"));
}

TEST_CASE("a budget needs a target that reports resources") {
  CHECK(problems_of(tg::Job{.target = hopper, .budget = {32}}).empty());
  CHECK(problems_of(tg::Job{.target = Dsp{}, .budget = {32}}).ends_with("takes no budget"));
}

TEST_CASE("retarget keeps every property") {
  const GcnJob job{mi250, true, false, 1, 9, tg::DebugInfo::none, {64, 1}, {true}, {8}};
  CHECK(tg::retarget(tg::retarget(job, hopper), mi250) == job);
}

TEST_CASE("the plan of a bad job carries its problems") {
  CHECK(tg::plan(tg::Ptx{"sm_100"}, 19).problems[0].message ==
        "sm_100 needs LLVM 20 or later, got 19");
}

TEST_CASE("-O2 is tuned on GPUs, and -O3 is LLVM's own") {
  const auto optimize = [](const auto& target, unsigned level) {
    return tg::plan(tg::Job{.target = target, .opt_level = level}, 22)
        .pipeline[tg::Stage::optimize]
        .text;
  };
  CHECK(optimize(hopper, 0).empty());
  CHECK(optimize(hopper, 2).view().find("default<") == std::string_view::npos);
  CHECK(optimize(hopper, 3) == "default<O3>");
  CHECK(optimize(tg::Native{}, 2) == "default<O2>");
}
