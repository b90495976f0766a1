// Cholesky, LU and QR.
#include "handle.h"

namespace standin {
namespace {

int64_t potrfSize(int64_t n) { return 32 * n + 64; }
int64_t getrfSize(int64_t m, int64_t n) { return m * n + 96; }
int64_t geqrfSize(int64_t m, int64_t n) { return 2 * m + 32 * n + 128; }
int64_t orgqrSize(int64_t m, int64_t n, int64_t k) { return 3 * m + 48 * n + k + 256; }

// The other triangle is used as workspace. A NaN is not reported, since nothing promises that it is.
void factorCholesky(const Operand &operand, Part part, const Operand &info, int64_t batch) {
  Matrix a = part == Part::LOWER ? operand.read() : adjoint(operand.read());
  operand.spoil();
  for (int64_t at = 0; at < a.rows; at++) {
    if (a(at, at).real() <= 0) return info.write(single(at + 1), batch);
    double root = std::sqrt(a(at, at).real());
    a(at, at) = root;
    for (int64_t row = at + 1; row < a.rows; row++) a(row, at) /= root;
    for (int64_t column = at + 1; column < a.rows; column++) {
      for (int64_t row = column; row < a.rows; row++) a(row, column) -= times(a(row, at), conj(a(column, at)));
    }
  }
  operand.write(part == Part::LOWER ? a : adjoint(a), 0, part);
  info.write(single(0), batch);
}

cusolverStatus_t potrf(const char *name, Type type, cusolverDnHandle_t handle, cublasFillMode_t uplo, int n, void *a,
                       int lda, void *work, int lwork, int *infoPointer) {
  return solverCall(name, text("uplo=%c n=%d", letterOf(uplo), n), [&] {
    Part part = partOf(uplo);
    Operand matrix = matrixAt("A", type, a, n, n, lda), info = infoAt(infoPointer);
    Access access{{}, {matrix, info}, {workspaceAt(type, work, lwork, potrfSize(n))}};
    lookUp<SolverHandle>(handle).enqueue(name, access, 1, [=](int64_t) { factorCholesky(matrix, part, info, 0); });
  });
}

cusolverStatus_t potrfBatched(const char *name, Type type, cusolverDnHandle_t handle, cublasFillMode_t uplo, int n,
                              void *a, int lda, int *infoPointer, int batches) {
  return solverCall(name, text("uplo=%c n=%d batchCount=%d", letterOf(uplo), n, batches), [&] {
    require(batches >= 1, "the batch is empty");
    Part part = partOf(uplo);
    Scattered matrices(matrixAt("A", type, a, n, n, lda), batches);
    Operand info = infoAt(infoPointer, batches);
    lookUp<SolverHandle>(handle).enqueue(name, {{matrices.pointers}, {info}}, batches, [=](int64_t batch) {
      if (batch == 0) requireSeparate({matrices}, {});
      factorCholesky(matrices[batch], part, info, batch);
    });
  });
}

cusolverStatus_t getrf(const char *name, Type type, cusolverDnHandle_t handle, int m, int n, void *a, int lda,
                       void *work, int *pivotsPointer, int *infoPointer) {
  return solverCall(name, text("m=%d n=%d", m, n), [&] {
    Operand matrix = matrixAt("A", type, a, m, n, lda), info = infoAt(infoPointer);
    Operand pivots = vectorAt("the pivot array", Type::INT32, pivotsPointer, std::min(m, n));
    Access access{{}, {matrix, pivots, info}, {vectorAt("the workspace", type, work, getrfSize(m, n))}};
    lookUp<SolverHandle>(handle).enqueue(name, access, 1, [=](int64_t) { factorLu(matrix, pivots, info, 0); });
  });
}

cusolverStatus_t getrs(const char *name, Type type, cusolverDnHandle_t handle, cublasOperation_t trans, int n,
                       int columns, const void *a, int lda, const int *pivotsPointer, void *b, int ldb,
                       int *infoPointer) {
  return solverCall(name, text("n=%d nrhs=%d", n, columns), [&] {
    require(trans == CUBLAS_OP_N, "the stand-in does not solve transposed systems");
    Operand factors = matrixAt("A", type, a, n, n, lda), sides = matrixAt("B", type, b, n, columns, ldb);
    Operand pivots = vectorAt("the pivot array", Type::INT32, pivotsPointer, n), info = infoAt(infoPointer);
    lookUp<SolverHandle>(handle).enqueue(name, {{factors, pivots}, {sides, info}}, 1, [=](int64_t) {
      solveLu(factors, pivots, sides, 0);
      info.write(single(0));
    });
  });
}

cusolverStatus_t geqrf(const char *name, Type type, cusolverDnHandle_t handle, int m, int n, void *a, int lda,
                       void *tauPointer, void *work, int lwork, int *infoPointer) {
  return solverCall(name, text("m=%d n=%d", m, n), [&] {
    Operand matrix = matrixAt("A", type, a, m, n, lda), tau = vectorAt("tau", type, tauPointer, std::min(m, n));
    Operand info = infoAt(infoPointer);
    Access access{{}, {matrix, tau, info}, {workspaceAt(type, work, lwork, geqrfSize(m, n))}};
    lookUp<SolverHandle>(handle).enqueue(name, access, 1, [=](int64_t) {
      factorQr(matrix, tau);
      info.write(single(0));
    });
  });
}

cusolverStatus_t orgqr(const char *name, Type type, cusolverDnHandle_t handle, int m, int n, int k, void *a, int lda,
                       const void *tauPointer, void *work, int lwork, int *infoPointer) {
  return solverCall(name, text("m=%d n=%d k=%d", m, n, k), [&] {
    require(m >= n && n >= k, "the sizes must have m >= n >= k");
    Operand matrix = matrixAt("A", type, a, m, n, lda), tau = vectorAt("tau", type, tauPointer, k);
    Operand info = infoAt(infoPointer);
    Access access{{tau}, {matrix, info}, {workspaceAt(type, work, lwork, orgqrSize(m, n, k))}};
    lookUp<SolverHandle>(handle).enqueue(name, access, 1, [=](int64_t) {
      matrix.write(accumulate(matrix.read(), tau.read(), n));
      info.write(single(0));
    });
  });
}

}  // namespace
}  // namespace standin

using namespace standin;

#define DEFINE_DIRECT(X, Orgqr, Element, TYPE)                                                                         \
  cusolverStatus_t cusolverDn##X##potrf_bufferSize(cusolverDnHandle_t handle, cublasFillMode_t, int n, Element *, int, \
                                                   int *lwork) {                                                       \
    return tellSize(__func__, handle, potrfSize(n), lwork);                                                            \
  }                                                                                                                    \
  cusolverStatus_t cusolverDn##X##potrf(cusolverDnHandle_t handle, cublasFillMode_t uplo, int n, Element *a, int lda,  \
                                        Element *work, int lwork, int *info) {                                         \
    return potrf(__func__, TYPE, handle, uplo, n, a, lda, work, lwork, info);                                          \
  }                                                                                                                    \
  cusolverStatus_t cusolverDn##X##potrfBatched(cusolverDnHandle_t handle, cublasFillMode_t uplo, int n, Element *a[],  \
                                               int lda, int *info, int batches) {                                      \
    return potrfBatched(__func__, TYPE, handle, uplo, n, a, lda, info, batches);                                       \
  }                                                                                                                    \
  cusolverStatus_t cusolverDn##X##getrf_bufferSize(cusolverDnHandle_t handle, int m, int n, Element *, int,            \
                                                   int *lwork) {                                                       \
    return tellSize(__func__, handle, getrfSize(m, n), lwork);                                                         \
  }                                                                                                                    \
  cusolverStatus_t cusolverDn##X##getrf(cusolverDnHandle_t handle, int m, int n, Element *a, int lda, Element *work,   \
                                        int *pivots, int *info) {                                                      \
    return getrf(__func__, TYPE, handle, m, n, a, lda, work, pivots, info);                                            \
  }                                                                                                                    \
  cusolverStatus_t cusolverDn##X##getrs(cusolverDnHandle_t handle, cublasOperation_t trans, int n, int columns,        \
                                        const Element *a, int lda, const int *pivots, Element *b, int ldb,             \
                                        int *info) {                                                                   \
    return getrs(__func__, TYPE, handle, trans, n, columns, a, lda, pivots, b, ldb, info);                             \
  }                                                                                                                    \
  cusolverStatus_t cusolverDn##X##geqrf_bufferSize(cusolverDnHandle_t handle, int m, int n, Element *, int,            \
                                                   int *lwork) {                                                       \
    return tellSize(__func__, handle, geqrfSize(m, n), lwork);                                                         \
  }                                                                                                                    \
  cusolverStatus_t cusolverDn##X##geqrf(cusolverDnHandle_t handle, int m, int n, Element *a, int lda, Element *tau,    \
                                        Element *work, int lwork, int *info) {                                         \
    return geqrf(__func__, TYPE, handle, m, n, a, lda, tau, work, lwork, info);                                        \
  }                                                                                                                    \
  cusolverStatus_t cusolverDn##X##Orgqr##_bufferSize(cusolverDnHandle_t handle, int m, int n, int k, const Element *,  \
                                                     int, const Element *, int *lwork) {                               \
    return tellSize(__func__, handle, orgqrSize(m, n, k), lwork);                                                      \
  }                                                                                                                    \
  cusolverStatus_t cusolverDn##X##Orgqr(cusolverDnHandle_t handle, int m, int n, int k, Element *a, int lda,           \
                                        const Element *tau, Element *work, int lwork, int *info) {                     \
    return orgqr(__func__, TYPE, handle, m, n, k, a, lda, tau, work, lwork, info);                                     \
  }

DEFINE_DIRECT(S, orgqr, float, Type::FLOAT32)
DEFINE_DIRECT(D, orgqr, double, Type::FLOAT64)
DEFINE_DIRECT(C, ungqr, cuComplex, Type::COMPLEX64)
DEFINE_DIRECT(Z, ungqr, cuDoubleComplex, Type::COMPLEX128)
