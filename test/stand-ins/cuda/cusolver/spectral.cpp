// Eigenvalues of Hermitian matrices, and singular values.
#include "handle.h"
#include "jacobi.h"

namespace standin {
namespace {

constexpr int MAXIMUM_GESVDJ_SIZE = 32;

int64_t syevdSize(cusolverEigMode_t job, int64_t n) {
  return (job == CUSOLVER_EIG_MODE_VECTOR ? 2 * n * n : 0) + 6 * n + 160;
}
int64_t gesvdSize(int64_t m, int64_t n) { return m * n + 5 * m + 192; }
// A thousand elements for each matrix, however small, as has been reported of the real syevjBatched.
int64_t jacobiSize(int64_t m, int64_t n, int64_t batches) { return (m * n + 1024) * batches + 1024; }

bool wantsVectors(cusolverEigMode_t job) {
  require(unsigned(job) <= CUSOLVER_EIG_MODE_VECTOR, "unknown jobz");
  return job == CUSOLVER_EIG_MODE_VECTOR;
}

Matrix requireFinite(Matrix a) {
  for (Number value : a.values)
    require(std::isfinite(value.real()) && std::isfinite(value.imag()),
            "A is not finite, which can fail the real call");
  return a;
}

// `parameters` is null for syevd.
cusolverStatus_t syev(const char *name, Type type, cusolverDnHandle_t handle, cusolverEigMode_t job,
                      cublasFillMode_t uplo, int n, void *a, int lda, void *w, void *work, int lwork, int *infoPointer,
                      const syevjInfo_t *parameters, int batches) {
  return solverCall(name, text("jobz=%d uplo=%c n=%d batchCount=%d", job, letterOf(uplo), n, batches), [&] {
    if (parameters) lookUp<SyevjParameters>(*parameters);
    require(batches >= 1, "the batch is empty");
    Part part = partOf(uplo);
    bool withVectors = wantsVectors(job);
    Operand matrices = matrixAt("A", type, a, n, n, lda).packed(batches);
    Operand values = vectorAt("W", realOf(type), w, n).packed(batches), info = infoAt(infoPointer, batches);
    Operand workspace = workspaceAt(type, work, lwork, parameters ? jacobiSize(n, n, batches) : syevdSize(job, n));
    lookUp<SolverHandle>(handle).enqueue(
        name, {{}, {matrices, values, info}, {workspace}}, batches, [=](int64_t batch) {
          Matrix stored = matrices.read(batch);
          Eigen found = diagonalise(requireFinite(tabulate(n, n, [&](int64_t row, int64_t column) -> Number {
            if (row == column) return stored(row, row).real();
            return isIn(part, row, column) ? stored(row, column) : conj(stored(column, row));
          })));
          values.write(found.values, batch);
          info.write(single(0), batch);
          withVectors ? matrices.write(found.vectors, batch) : matrices.spoil(batch);
        });
  });
}

cusolverStatus_t gesvd(const char *name, Type type, cusolverDnHandle_t handle, char jobu, char jobvt, int m, int n,
                       void *a, int lda, void *s, void *u, int ldu, void *vt, int ldvt, void *work, int lwork,
                       void *rwork, int *infoPointer) {
  return solverCall(name, text("jobu=%c jobvt=%c m=%d n=%d", jobu, jobvt, m, n), [&] {
    for (char job : {jobu, jobvt}) require(job == 'A' || job == 'S' || job == 'N', "the stand-in has jobs A, S and N");
    require(m >= n, "gesvd needs m >= n");
    // The leading dimensions are checked even where there are no vectors.
    Operand left = matrixAt("U", type, u, m, jobu == 'A' ? m : jobu == 'S' ? n : 0, ldu);
    Operand right = matrixAt("VT", type, vt, n, jobvt == 'N' ? 0 : n, ldvt);
    Operand matrix = matrixAt("A", type, a, m, n, lda), values = vectorAt("S", realOf(type), s, n);
    Operand info = infoAt(infoPointer), unconverged = vectorAt("rwork", realOf(type), rwork, rwork && n ? n - 1 : 0);
    Access access{
        {}, {left, values, right, info}, {matrix, workspaceAt(type, work, lwork, gesvdSize(m, n)), unconverged}};
    lookUp<SolverHandle>(handle).enqueue(name, access, 1, [=](int64_t) {
      Singular found = decompose(requireFinite(matrix.read()), left.columns);
      left.write(found.u);
      values.write(found.values);
      right.write(adjoint(found.v));
      info.write(single(0));
    });
  });
}

cusolverStatus_t gesvdjBatched(const char *name, Type type, cusolverDnHandle_t handle, cusolverEigMode_t job, int m,
                               int n, void *a, int lda, void *s, void *u, int ldu, void *v, int ldv, void *work,
                               int lwork, int *infoPointer, gesvdjInfo_t parameters, int batches) {
  return solverCall(name, text("jobz=%d m=%d n=%d batchCount=%d", job, m, n, batches), [&] {
    lookUp<GesvdjParameters>(parameters);
    require(batches >= 1, "the batch is empty");
    require(m <= MAXIMUM_GESVDJ_SIZE && n <= MAXIMUM_GESVDJ_SIZE, "gesvdjBatched takes at most 32 rows and columns");
    require(m >= n && n > 0, "the stand-in needs m >= n > 0");
    bool withVectors = wantsVectors(job);
    // Both are square, and the real routine needs their memory even when it is asked for no vectors.
    Operand left = matrixAt("U", type, u, m, m, ldu).packed(batches);
    Operand right = matrixAt("V", type, v, n, n, ldv).packed(batches);
    Operand matrices = matrixAt("A", type, a, m, n, lda).packed(batches);
    Operand values = vectorAt("S", realOf(type), s, n).packed(batches), info = infoAt(infoPointer, batches);
    Access access{
        {}, {left, values, right, info}, {matrices, workspaceAt(type, work, lwork, jacobiSize(m, n, batches))}};
    lookUp<SolverHandle>(handle).enqueue(name, access, batches, [=](int64_t batch) {
      Singular found = decompose(requireFinite(matrices.read(batch)), m);
      // The real routine sometimes gives up on an ill-conditioned matrix. This one always does.
      bool converged = found.values(n - 1).real() > 1e-7 * found.values(0).real();
      info.write(single(converged ? 0 : n + 1), batch);
      converged ? values.write(found.values, batch) : values.spoil(batch);
      converged &&withVectors ? left.write(found.u, batch) : left.spoil(batch);
      converged &&withVectors ? right.write(found.v, batch) : right.spoil(batch);
    });
  });
}

}  // namespace
}  // namespace standin

using namespace standin;

#define DEFINE_SPECTRAL(X, Sy, Element, Real, TYPE)                                                                    \
  cusolverStatus_t cusolverDn##X##Sy##evd_bufferSize(cusolverDnHandle_t handle, cusolverEigMode_t job,                 \
                                                     cublasFillMode_t, int n, const Element *, int, const Real *,      \
                                                     int *lwork) {                                                     \
    return tellSize(__func__, handle, syevdSize(job, n), lwork);                                                       \
  }                                                                                                                    \
  cusolverStatus_t cusolverDn##X##Sy##evd(cusolverDnHandle_t handle, cusolverEigMode_t job, cublasFillMode_t uplo,     \
                                          int n, Element *a, int lda, Real *w, Element *work, int lwork, int *info) {  \
    return syev(__func__, TYPE, handle, job, uplo, n, a, lda, w, work, lwork, info, nullptr, 1);                       \
  }                                                                                                                    \
  cusolverStatus_t cusolverDn##X##Sy##evjBatched_bufferSize(cusolverDnHandle_t handle, cusolverEigMode_t,              \
                                                            cublasFillMode_t, int n, const Element *, int,             \
                                                            const Real *, int *lwork, syevjInfo_t, int batches) {      \
    return tellSize(__func__, handle, jacobiSize(n, n, batches), lwork);                                               \
  }                                                                                                                    \
  cusolverStatus_t cusolverDn##X##Sy##evjBatched(                                                                      \
      cusolverDnHandle_t handle, cusolverEigMode_t job, cublasFillMode_t uplo, int n, Element *a, int lda, Real *w,    \
      Element *work, int lwork, int *info, syevjInfo_t parameters, int batches) {                                      \
    return syev(__func__, TYPE, handle, job, uplo, n, a, lda, w, work, lwork, info, &parameters, batches);             \
  }                                                                                                                    \
  cusolverStatus_t cusolverDn##X##gesvd_bufferSize(cusolverDnHandle_t handle, int m, int n, int *lwork) {              \
    return tellSize(__func__, handle, gesvdSize(m, n), lwork);                                                         \
  }                                                                                                                    \
  cusolverStatus_t cusolverDn##X##gesvd(cusolverDnHandle_t handle, signed char jobu, signed char jobvt, int m, int n,  \
                                        Element *a, int lda, Real *s, Element *u, int ldu, Element *vt, int ldvt,      \
                                        Element *work, int lwork, Real *rwork, int *info) {                            \
    return gesvd(__func__, TYPE, handle, jobu, jobvt, m, n, a, lda, s, u, ldu, vt, ldvt, work, lwork, rwork, info);    \
  }                                                                                                                    \
  cusolverStatus_t cusolverDn##X##gesvdjBatched_bufferSize(                                                            \
      cusolverDnHandle_t handle, cusolverEigMode_t, int m, int n, const Element *, int, const Real *, const Element *, \
      int, const Element *, int, int *lwork, gesvdjInfo_t, int batches) {                                              \
    return tellSize(__func__, handle, jacobiSize(m, n, batches), lwork);                                               \
  }                                                                                                                    \
  cusolverStatus_t cusolverDn##X##gesvdjBatched(                                                                       \
      cusolverDnHandle_t handle, cusolverEigMode_t job, int m, int n, Element *a, int lda, Real *s, Element *u,        \
      int ldu, Element *v, int ldv, Element *work, int lwork, int *info, gesvdjInfo_t parameters, int batches) {       \
    return gesvdjBatched(__func__, TYPE, handle, job, m, n, a, lda, s, u, ldu, v, ldv, work, lwork, info, parameters,  \
                         batches);                                                                                     \
  }

DEFINE_SPECTRAL(S, sy, float, float, Type::FLOAT32)
DEFINE_SPECTRAL(D, sy, double, double, Type::FLOAT64)
DEFINE_SPECTRAL(C, he, cuComplex, float, Type::COMPLEX64)
DEFINE_SPECTRAL(Z, he, cuDoubleComplex, double, Type::COMPLEX128)
