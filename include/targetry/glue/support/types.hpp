#pragma once

#include <targetry/model/rules.hpp>

#include <llvm/IR/Type.h>

namespace targetry::glue {

/// The `Types` bit of a scalar, or of a vector's lanes; 0 for any other type.
inline unsigned type_bit(const llvm::Type* type) {
  type = type->getScalarType();
  if (type->isIntegerTy()) return type->getIntegerBitWidth() > 64 ? Types::wide_integers : 0;
  if (type->isFloatTy()) return Types::f32;
  if (type->isDoubleTy()) return Types::f64;
  if (type->isHalfTy()) return Types::f16;
  if (type->isBFloatTy()) return Types::bf16;
  return type->isFloatingPointTy() ? Types::wide_floats : 0;
}

}  // namespace targetry::glue
