#pragma once

#include <targetry/glue/linkage.hpp>
#include <targetry/targets/native.hpp>

namespace targetry {

/// This machine, with its concrete CPU and features.
TARGETRY_GLUE Native host();

}  // namespace targetry
