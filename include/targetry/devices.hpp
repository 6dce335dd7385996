#pragma once

// Which code loads on which GPU, and what to build for one.

#include <targetry/targets/gcn_devices.hpp>
#include <targetry/targets/ptx_devices.hpp>
