#pragma once

#include <targetry/glue/linkage.hpp>

#include <string>

namespace targetry {

struct Processor {
  std::string cpu;
  std::string features;
};

/// What this machine's CPU is called in LLVM, and what it can do.
TARGETRY_GLUE Processor host_processor();

}  // namespace targetry
