// The arguments that cuBLAS and cuSOLVER have in common.
#pragma once
#include <cublas_v2.h>

#include "../operands/operand.h"

namespace standin {

inline char letterOf(cublasOperation_t operation) {
  return unsigned(operation) <= CUBLAS_OP_C ? "NTC"[operation] : '?';
}
inline char letterOf(cublasFillMode_t fill) { return unsigned(fill) <= CUBLAS_FILL_MODE_UPPER ? "LU"[fill] : '?'; }

inline Part partOf(cublasFillMode_t fill) {
  require(letterOf(fill) != '?', "the fill mode is neither lower nor upper");
  return fill == CUBLAS_FILL_MODE_LOWER ? Part::LOWER : Part::UPPER;
}

// The sizes are those after the operation.
inline Operand operated(const char *name, Type type, const void *pointer, cublasOperation_t operation, int rows,
                        int columns, int leading) {
  require(letterOf(operation) != '?', "unknown operation");
  if (operation == CUBLAS_OP_N) return matrixAt(name, type, pointer, rows, columns, leading);
  Operand result = matrixAt(name, type, pointer, columns, rows, leading);
  std::swap(result.rows, result.columns);
  std::swap(result.rowStep, result.columnStep);
  result.conjugated = operation == CUBLAS_OP_C;
  return result;
}

// Device addresses lie above every host address, and reading one would crash.
inline bool isOnHost(const void *pointer) { return pointer && uint64_t(pointer) < FIRST_DEVICE_ADDRESS; }

inline Number scalarAt(Type type, const void *pointer) {
  require(isOnHost(pointer), "alpha and beta must be in host memory");
  return load(type, pointer);
}

}  // namespace standin
