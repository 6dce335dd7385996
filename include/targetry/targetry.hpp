#pragma once

// Targets, jobs, hashes and plans. Needs neither LLVM nor nlohmann_json.

// First, because each level of inclusion adds a line to the errors from this header.
#include <targetry/reflect/coverage.hpp>

#include <targetry/model/check.hpp>
#include <targetry/model/conforms.hpp>
#include <targetry/model/host_layout.hpp>
#include <targetry/model/plan.hpp>
#include <targetry/model/slug.hpp>
#include <targetry/reflect/diff.hpp>
#include <targetry/reflect/hash.hpp>
#include <targetry/targets/bpf.hpp>
#include <targetry/targets/custom.hpp>
#include <targetry/targets/gcn.hpp>
#include <targetry/targets/metal.hpp>
#include <targetry/targets/native.hpp>
#include <targetry/targets/ptx.hpp>
#include <targetry/targets/spirv.hpp>
