#pragma once

#include <string>
#include <vector>

/// The body of `i64 f(i64 %a, i64 %b)`, and a name. A memory sample also takes a `ptr %p`.
struct Sample {
  std::string name;
  std::string body;
};

/// Groups of samples that are compiled together. Each has right answers for all arguments.
std::vector<Sample> integer_samples();
std::vector<Sample> float_samples();
std::vector<Sample> vector_samples();
std::vector<Sample> memory_samples();
