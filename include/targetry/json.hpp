#pragma once

// Targets and jobs as JSON. Needs nlohmann_json, but not LLVM.

#include <targetry/json/read.hpp>
#include <targetry/json/schema.hpp>
#include <targetry/json/settings.hpp>
#include <targetry/json/write.hpp>
