// Eigenvalues and singular values by Jacobi's rotations. The signs of the vectors are not LAPACK's, nor are a GPU's.
#pragma once
#include "../operands/matrix.h"

namespace standin {

struct Eigen {
  Matrix values, vectors;
};
// Of a Hermitian matrix, in rising order.
Eigen diagonalise(Matrix a);

struct Singular {
  Matrix u, values, v;
};
// Of a matrix that is not wide, in falling order.
Singular decompose(Matrix a, int64_t columnsOfU);

}  // namespace standin
