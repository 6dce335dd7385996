#pragma once

#include <targetry/base/verdict.hpp>
#include <targetry/model/data_layout.hpp>
#include <targetry/model/job.hpp>
#include <targetry/reflect/bounds.hpp>

namespace targetry {

/// What a target's optional member `hardware()` says, for checking jobs. 0: no such limit.
struct Hardware {
  CpuText name{};
  unsigned max_threads_per_block = 0;
  unsigned max_resident_threads = 0;
  unsigned max_resident_blocks = 0;
  /// Whether registers and scratch can be read from the output, as budgets need.
  bool reports_resources = false;
};

namespace detail {

template <Target T>
constexpr Hardware hardware_of(const T& target) {
  if constexpr (requires { target.hardware(); })
    return target.hardware();
  else
    return {.name = kind(target)};
}

constexpr void check_launch_bounds(Problems& problems, LaunchBounds bounds, const Hardware& chip) {
  const unsigned threads = bounds.max_threads_per_block;
  const unsigned blocks = bounds.min_blocks_per_multiprocessor;
  constexpr std::string_view blocks_field = "launch_bounds.min_blocks_per_multiprocessor";
  if (chip.max_threads_per_block != 0 && threads > chip.max_threads_per_block)
    problems.add("launch_bounds.max_threads_per_block")
        << chip.name << " runs at most " << chip.max_threads_per_block << " threads per block, got "
        << threads;
  else if (blocks != 0 && threads == 0)
    problems.add(blocks_field) << "min_blocks_per_multiprocessor needs max_threads_per_block";
  else if (chip.max_resident_blocks != 0 && blocks > chip.max_resident_blocks)
    problems.add(blocks_field) << chip.name << " holds at most " << chip.max_resident_blocks
                               << " blocks per multiprocessor, got " << blocks;
  else if (chip.max_resident_threads != 0 &&
           std::uint64_t{blocks} * threads > chip.max_resident_threads)
    problems.add(blocks_field) << chip.name << " holds at most " << chip.max_resident_threads
                               << " threads per multiprocessor, got " << blocks << " blocks of "
                               << threads;
}

constexpr void check_feature_list(Problems& problems, std::string_view features) {
  while (!features.empty()) {
    const std::string_view feature = take_until(features, ',');
    if (feature.size() < 2 || (feature[0] != '+' && feature[0] != '-'))
      problems.add("features") << "a feature is + or - and a name, got " << Quoted{feature};
  }
}

constexpr void check_triple(Problems& problems, std::string_view triple) {
  bool well_formed = !triple.empty() && is_letter(triple[0]);
  unsigned dashes = 0;
  for (const char c : triple) {
    dashes += c == '-' ? 1 : 0;
    well_formed = well_formed && (is_letter(c) || is_digit(c) || c == '-' || c == '_' || c == '.');
  }
  if (triple.empty())
    problems.add("triple") << "triple is missing";
  else if (!well_formed || dashes > 4)
    problems.add("triple") << "malformed triple " << Quoted{triple}
                           << ": expected arch[-vendor[-os[-environment[-format]]]]";
}

template <Target T>
constexpr void check_layouts(Problems& problems, const T& target, unsigned llvm_major) {
  const unsigned last = llvm_major == 0 ? newest_llvm : llvm_major;
  for (unsigned major = llvm_major == 0 ? oldest_llvm : llvm_major; major <= last; ++major) {
    if (const auto layout = DataLayout::parse(target.datalayout(major)); !layout) {
      problems.add("datalayout") << layout.error;
      return;
    }
  }
}

}  // namespace detail

/// Everything that is wrong with a target. One rule set serves compile time and run time.
template <Target T>
constexpr Problems check(const T& target, Llvm llvm = {}) {
  Problems problems;
  if (llvm.major != 0 && llvm.major < oldest_llvm)
    problems.add("") << "targetry needs LLVM " << oldest_llvm << " or later, got " << llvm.major;
  detail::check_bounds(problems, {}, target);
  if (!problems.empty()) return problems;
  if constexpr (requires { target.check(problems, llvm); }) target.check(problems, llvm);
  detail::check_layouts(problems, target, llvm.major);
  return problems;
}

template <Target T>
constexpr Problems check(const Job<T>& job, Llvm llvm = {}) {
  Problems problems;
  problems.add("target", check(job.target, llvm));
  const bool target_is_valid = problems.empty();
  detail::check_bounds(problems, {}, retarget(job, NoTarget{}));
  if (!target_is_valid) return problems;

  const Hardware chip = detail::hardware_of(job.target);
  detail::check_launch_bounds(problems, job.launch_bounds, chip);
  if (job.budget != Budget{} && !chip.reports_resources)
    problems.add("budget") << chip.name
                           << " does not report registers or scratch, so it takes no budget";
  return problems;
}

namespace detail {
template <auto Value, unsigned LlvmMajor>
struct FirstProblem {
  static constexpr Message message = [] {
    const Problems problems = check(Value, LlvmMajor);
    return problems.empty() ? Message{} : problems[0].message;
  }();
};
}  // namespace detail

/// `static_assert(valid<job>)` makes the compiler print the first problem that `check` finds.
template <auto Value, unsigned LlvmMajor = 0>
concept valid =
    detail::accepted<typename detail::Verdict<detail::FirstProblem<Value, LlvmMajor>>::type>;

}  // namespace targetry
