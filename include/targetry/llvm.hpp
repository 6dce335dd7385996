#pragma once

// The compiler: executes a plan with LLVM.
//
// It is header-only by default. With TARGETRY_SEPARATE_GLUE defined everywhere, this header only
// declares it, and one source file includes <targetry/glue/implementation.hpp>.

#include <targetry/glue/compiler.hpp>
#include <targetry/glue/front_end.hpp>
#include <targetry/glue/host.hpp>
#include <targetry/targetry.hpp>

#ifndef TARGETRY_SEPARATE_GLUE
#include <targetry/glue/implementation.hpp>
#endif

namespace targetry {

/// This machine, with its concrete CPU and features.
inline Native host() {
  const Processor processor = host_processor();
  return {.cpu = processor.cpu, .features = processor.features};
}

}  // namespace targetry
