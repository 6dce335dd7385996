#pragma once

#include "expression.hpp"

#include <targetry/llvm.hpp>

/// Compiles the expression as the kernel `map(i32 count, ptr out, ptr array...)`.
llvm::Expected<targetry::Artifact> compile(const Expression& expression, const targetry::Plan& plan,
                                           targetry::Emit form);
