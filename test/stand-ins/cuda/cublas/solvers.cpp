// trsm, and the batched routines that take arrays of pointers.
#include "arguments.h"
#include "factorizations.h"
#include "handle.h"

namespace standin {
namespace {

// Eight columns a block, and 65,535 blocks. The limit is undocumented, and libraries before CUDA 12.1 fail past it.
constexpr int MAXIMUM_BATCHED_COLUMNS = 524280;

CublasHandle &preciseHandle(cublasHandle_t pointer) {
  CublasHandle &handle = lookUp<CublasHandle>(pointer);
  require(!handle.allowsTf32, "the math mode would let a solver round to TF32");
  return handle;
}

void acceptArguments(int *info) {
  require(isOnHost(info), "this routine's info must be in host memory");
  *info = 0;
}

// `batches` is null if A and B are the matrices themselves.
cublasStatus_t trsm(const char *name, Type type, cublasHandle_t pointer, cublasSideMode_t side, cublasFillMode_t uplo,
                    cublasOperation_t trans, cublasDiagType_t diagonal, int m, int n, const void *alphaPointer,
                    const void *a, int lda, const void *b, int ldb, const int *batches) {
  std::string traced = text("uplo=%c trans=%c diag=%d m=%d n=%d batchCount=%d", letterOf(uplo), letterOf(trans),
                            diagonal, m, n, batches ? *batches : 1);
  return cublasCall(name, traced, [&] {
    CublasHandle &handle = preciseHandle(pointer);
    require(side == CUBLAS_SIDE_LEFT, "the stand-in solves only from the left");
    require(unsigned(diagonal) <= CUBLAS_DIAG_UNIT, "unknown kind of diagonal");
    Part part = (partOf(uplo) == Part::LOWER) == (trans == CUBLAS_OP_N) ? Part::LOWER : Part::UPPER;
    Number alpha = scalarAt(type, alphaPointer);
    auto solve = [=](const Operand &triangle, const Operand &sides) {
      Matrix scaled = sides.read();
      for (Number &value : scaled.values) value = times(alpha, value);
      sides.write(solveTriangular(triangle.read(), part, diagonal == CUBLAS_DIAG_UNIT, scaled));
    };
    Operand triangle = operated("A", type, a, trans, m, m, lda), sides = matrixAt("B", type, b, m, n, ldb);
    if (!batches) return handle.enqueue(name, {{triangle}, {sides}}, 1, [=](int64_t) { solve(triangle, sides); });

    require(n <= MAXIMUM_BATCHED_COLUMNS, "a batched solve has too many columns");
    Scattered triangles(triangle, *batches), allSides(sides, *batches);
    handle.enqueue(name, {{triangles.pointers, allSides.pointers}}, *batches, [=](int64_t batch) {
      if (batch == 0) requireSeparate({allSides}, {triangles});
      solve(triangles[batch], allSides[batch]);
    });
  });
}

cublasStatus_t getrfBatched(const char *name, Type type, cublasHandle_t handle, int n, const void *a, int lda,
                            int *pivotsPointer, int *infoPointer, int batches) {
  return cublasCall(name, text("n=%d batchCount=%d", n, batches), [&] {
    Scattered matrices(matrixAt("A", type, a, n, n, lda), batches);
    Operand pivots = vectorAt("the pivot array", Type::INT32, pivotsPointer, n).packed(batches);
    Operand info = vectorAt("info", Type::INT32, infoPointer, 1).packed(batches);
    preciseHandle(handle).enqueue(name, {{matrices.pointers}, {pivots, info}}, batches, [=](int64_t batch) {
      if (batch == 0) requireSeparate({matrices}, {});
      factorLu(matrices[batch], pivots, info, batch);
    });
  });
}

cublasStatus_t getrsBatched(const char *name, Type type, cublasHandle_t handle, cublasOperation_t trans, int n,
                            int columns, const void *a, int lda, const int *pivotsPointer, const void *b, int ldb,
                            int *info, int batches) {
  return cublasCall(name, text("n=%d nrhs=%d batchCount=%d", n, columns, batches), [&] {
    require(trans == CUBLAS_OP_N, "the stand-in does not solve transposed systems");
    require(columns <= MAXIMUM_BATCHED_COLUMNS, "a batched solve has too many columns");
    acceptArguments(info);
    Scattered factors(matrixAt("A", type, a, n, n, lda), batches);
    Scattered sides(matrixAt("B", type, b, n, columns, ldb), batches);
    Operand pivots = vectorAt("the pivot array", Type::INT32, pivotsPointer, n).packed(batches);
    preciseHandle(handle).enqueue(name, {{factors.pointers, sides.pointers, pivots}}, batches, [=](int64_t batch) {
      if (batch == 0) requireSeparate({sides}, {factors});
      solveLu(factors[batch], pivots, sides[batch], batch);
    });
  });
}

cublasStatus_t geqrfBatched(const char *name, Type type, cublasHandle_t handle, int m, int n, const void *a, int lda,
                            const void *tau, int *info, int batches) {
  return cublasCall(name, text("m=%d n=%d batchCount=%d", m, n, batches), [&] {
    acceptArguments(info);
    Scattered matrices(matrixAt("A", type, a, m, n, lda), batches);
    Scattered factors(vectorAt("tau", type, tau, std::min(m, n)), batches);
    preciseHandle(handle).enqueue(name, {{matrices.pointers, factors.pointers}}, batches, [=](int64_t batch) {
      if (batch == 0) requireSeparate({matrices, factors}, {});
      factorQr(matrices[batch], factors[batch]);
    });
  });
}

}  // namespace
}  // namespace standin

using namespace standin;

#define DEFINE_SOLVERS(X, Element, TYPE)                                                                             \
  cublasStatus_t cublas##X##trsm(cublasHandle_t handle, cublasSideMode_t side, cublasFillMode_t uplo,                \
                                 cublasOperation_t trans, cublasDiagType_t diagonal, int m, int n,                   \
                                 const Element *alpha, const Element *a, int lda, Element *b, int ldb) {             \
    return trsm(__func__, TYPE, handle, side, uplo, trans, diagonal, m, n, alpha, a, lda, b, ldb, nullptr);          \
  }                                                                                                                  \
  cublasStatus_t cublas##X##trsmBatched(cublasHandle_t handle, cublasSideMode_t side, cublasFillMode_t uplo,         \
                                        cublasOperation_t trans, cublasDiagType_t diagonal, int m, int n,            \
                                        const Element *alpha, const Element *const a[], int lda, Element *const b[], \
                                        int ldb, int batches) {                                                      \
    return trsm(__func__, TYPE, handle, side, uplo, trans, diagonal, m, n, alpha, a, lda, b, ldb, &batches);         \
  }                                                                                                                  \
  cublasStatus_t cublas##X##getrfBatched(cublasHandle_t handle, int n, Element *const a[], int lda, int *pivots,     \
                                         int *info, int batches) {                                                   \
    return getrfBatched(__func__, TYPE, handle, n, a, lda, pivots, info, batches);                                   \
  }                                                                                                                  \
  cublasStatus_t cublas##X##getrsBatched(cublasHandle_t handle, cublasOperation_t trans, int n, int columns,         \
                                         const Element *const a[], int lda, const int *pivots, Element *const b[],   \
                                         int ldb, int *info, int batches) {                                          \
    return getrsBatched(__func__, TYPE, handle, trans, n, columns, a, lda, pivots, b, ldb, info, batches);           \
  }                                                                                                                  \
  cublasStatus_t cublas##X##geqrfBatched(cublasHandle_t handle, int m, int n, Element *const a[], int lda,           \
                                         Element *const tau[], int *info, int batches) {                             \
    return geqrfBatched(__func__, TYPE, handle, m, n, a, lda, tau, info, batches);                                   \
  }

DEFINE_SOLVERS(S, float, Type::FLOAT32)
DEFINE_SOLVERS(D, double, Type::FLOAT64)
DEFINE_SOLVERS(C, cuComplex, Type::COMPLEX64)
DEFINE_SOLVERS(Z, cuDoubleComplex, Type::COMPLEX128)
