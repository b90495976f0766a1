// The textbook algorithms behind cuBLAS's batched factorizations, which cuSOLVER shares. Results are laid out as
// LAPACK's.
#pragma once
#include <cublas_v2.h>

#include "../operands/operand.h"

namespace standin {

// These three work on one entry of a batch in device memory.
void factorLu(const Operand &a, const Operand &pivots, const Operand &info, int64_t batch);
void solveLu(const Operand &a, const Operand &pivots, const Operand &b, int64_t batch);
void factorQr(const Operand &a, const Operand &tau);

Matrix solveTriangular(const Matrix &a, Part part, bool unitDiagonal, Matrix b);

// Leaves R and the reflectors in `a`, and gives the reflectors' factors.
Matrix reflect(Matrix &a);
// The first columns of the product of the reflectors.
Matrix accumulate(const Matrix &reflectors, const Matrix &tau, int64_t columns);

inline Matrix single(Number value) {
  return tabulate(1, 1, [&](int64_t, int64_t) { return value; });
}

}  // namespace standin
