// gemm, gemv, syrk, herk and strided batches. Each checks its own arguments and then becomes the same batched product.
#include <algorithm>
#include <bit>

#include "arguments.h"
#include "handle.h"

namespace standin {
namespace {

// alpha and beta, which are in host memory.
struct Scalars {
  Type type;
  const void *alpha, *beta;

  std::string traced() const {
    auto show = [&](const void *scalar) {
      if (!isOnHost(scalar)) return std::string("?");
      Number value = load(type, scalar);
      return value.imag() == 0 ? text("%g", value.real()) : text("%g%+gi", value.real(), value.imag());
    };
    return " alpha=" + show(alpha) + " beta=" + show(beta);
  }
};

template <class Sum>
Sum narrowed(Number value) {
  if constexpr (std::is_floating_point_v<Sum>)
    return value.real();
  else
    return Sum(value);
}

// Sums are kept in the precision that cuBLAS uses, in chunks, roughly as a GPU's tiles would have them.
template <class Sum>
Matrix multiplyAs(const Matrix &a, const Matrix &b) {
  constexpr int64_t CHUNK = 256;
  std::vector<Sum> left(a.values.size()), total(a.rows), partial(a.rows);
  std::transform(a.values.begin(), a.values.end(), left.begin(), narrowed<Sum>);
  Matrix product(a.rows, b.columns);
  for (int64_t column = 0; column < b.columns; column++) {
    std::fill(total.begin(), total.end(), 0);
    for (int64_t start = 0; start < a.columns; start += CHUNK) {
      std::fill(partial.begin(), partial.end(), 0);
      for (int64_t inner = start; inner < std::min(start + CHUNK, a.columns); inner++) {
        Sum factor = narrowed<Sum>(b(inner, column));
        for (int64_t row = 0; row < a.rows; row++) partial[row] += left[inner * a.rows + row] * factor;
      }
      for (int64_t row = 0; row < a.rows; row++) total[row] += partial[row];
    }
    std::copy(total.begin(), total.end(), &product(0, column));
  }
  return product;
}

Matrix multiply(Type type, const Matrix &a, const Matrix &b) {
  switch (type) {
    case Type::FLOAT64: return multiplyAs<double>(a, b);
    case Type::COMPLEX64: return multiplyAs<std::complex<float>>(a, b);
    case Type::COMPLEX128: return multiplyAs<Number>(a, b);
    default: return multiplyAs<float>(a, b);
  }
}

// TF32 keeps 10 of the 23 bits of a fraction.
Matrix factorOf(const Operand &operand, int64_t batch, bool asTf32) {
  auto cut = [](float part) { return std::bit_cast<float>(std::bit_cast<uint32_t>(part) & ~0x1fffu); };
  Matrix result = operand.read(batch);
  if (asTf32)
    for (Number &value : result.values) value = {cut(value.real()), cut(value.imag())};
  return result;
}

// Queues C = alpha·A·B + beta·C on a part of C. A zero alpha leaves A and B unread, and a zero beta leaves C unread.
void enqueueProduct(const char *name, cublasHandle_t pointer, Scalars scalars, Operand a, Operand b, Operand c,
                    Part part = Part::WHOLE, bool isHermitian = false) {
  CublasHandle &handle = lookUp<CublasHandle>(pointer);
  Number alpha = scalarAt(scalars.type, scalars.alpha), beta = scalarAt(scalars.type, scalars.beta);
  if (alpha == 0.0 || c.isEmpty()) a.columns = b.rows = 0;
  bool asTf32 = handle.allowsTf32 && realOf(c.type) == Type::FLOAT32 && settings().major >= 8;
  handle.enqueue(name, {{a, b}, {c}}, c.isEmpty() ? 0 : c.batches, [=](int64_t batch) {
    Matrix product = multiply(c.type, factorOf(a, batch, asTf32), factorOf(b, batch, asTf32));
    Matrix before = beta == 0.0 ? Matrix(c.rows, c.columns) : c.read(batch);
    auto result = [&](int64_t row, int64_t column) {
      Number sum = times(alpha, product(row, column)) + times(beta, before(row, column));
      return isHermitian && row == column ? sum.real() : sum;
    };
    c.write(tabulate(c.rows, c.columns, result), batch, part);
  });
}

struct Batching {
  int count = 1;
  long long strideA = 0, strideB = 0, strideC = 0;
};

// The types that the calls whose names end in Ex are given.
struct Extended {
  cudaDataType a, b, c;
  cublasComputeType_t compute;
  cublasGemmAlgo_t algorithm;

  Type type() const { return a == CUDA_R_16F ? Type::FLOAT16 : Type::BFLOAT16; }
  void check(const CublasHandle &handle) const {
    require(a == b && a == c && (a == CUDA_R_16F || a == CUDA_R_16BF), "the stand-in takes one 16-bit type throughout");
    require(algorithm == CUBLAS_GEMM_DEFAULT, "the stand-in has only the default algorithm");
    require(compute == CUBLAS_COMPUTE_32F, "the compute type is not float32");
    require(!handle.allowsNarrowSums, "the math mode lets partial sums be rounded to 16 bits");
    if (settings().major < 8) require(a == CUDA_R_16F, "bfloat16 needs compute capability 8.0");
  }
};

cublasStatus_t gemm(const char *name, Type type, cublasHandle_t handle, cublasOperation_t transa,
                    cublasOperation_t transb, int m, int n, int k, const void *alpha, const void *a, int lda,
                    const void *b, int ldb, const void *beta, void *c, int ldc, Batching batching = {},
                    const Extended *extended = nullptr) {
  Scalars scalars{extended ? Type::FLOAT32 : type, alpha, beta};
  std::string traced = text("transa=%c transb=%c m=%d n=%d k=%d lda=%d ldb=%d ldc=%d", letterOf(transa),
                            letterOf(transb), m, n, k, lda, ldb, ldc) +
                       scalars.traced() +
                       text(" batchCount=%d strideA=%lld strideB=%lld strideC=%lld", batching.count, batching.strideA,
                            batching.strideB, batching.strideC);
  return cublasCall(name, traced, [&] {
    if (extended) extended->check(lookUp<CublasHandle>(handle));
    Operand left = operated("A", type, a, transa, m, k, lda).repeated(batching.count, batching.strideA);
    Operand right = operated("B", type, b, transb, k, n, ldb).repeated(batching.count, batching.strideB);
    Operand result = matrixAt("C", type, c, m, n, ldc).repeated(batching.count, batching.strideC);
    enqueueProduct(name, handle, scalars, left, right, result);
  });
}

// With a negative increment, the vector starts at the far end of its memory.
Operand columnVector(const char *name, Type type, const void *pointer, int64_t length, int increment) {
  if (increment == 0) throw Violation{CUDA_ERROR_INVALID_VALUE, text("the increment of %s is zero", name)};
  uint64_t lead = increment < 0 ? (1 - length) * increment * bytesOf(type) : 0;
  return {name, type, reinterpret_cast<uint64_t>(pointer) + lead, length, 1, increment, 0};
}

cublasStatus_t gemv(const char *name, Type type, cublasHandle_t handle, cublasOperation_t trans, int m, int n,
                    const void *alpha, const void *a, int lda, const void *x, int incx, const void *beta, void *y,
                    int incy) {
  Scalars scalars{type, alpha, beta};
  std::string traced = text("trans=%c m=%d n=%d lda=%d incx=%d incy=%d", letterOf(trans), m, n, lda, incx, incy);
  return cublasCall(name, traced + scalars.traced(), [&] {
    // Unlike gemm's, these sizes are of the matrix as it is stored.
    int rows = trans == CUBLAS_OP_N ? m : n, columns = trans == CUBLAS_OP_N ? n : m;
    Operand matrix = operated("A", type, a, trans, rows, columns, lda);
    Operand input = columnVector("x", type, x, columns, incx), result = columnVector("y", type, y, rows, incy);
    // Also unlike gemm, an empty sum leaves y as it was.
    enqueueProduct(name, handle, scalars, matrix, input, result.repeated(columns > 0, 0));
  });
}

cublasStatus_t rankUpdate(const char *name, Type type, bool isHermitian, cublasHandle_t handle, cublasFillMode_t uplo,
                          cublasOperation_t trans, int n, int k, const void *alpha, const void *a, int lda,
                          const void *beta, void *c, int ldc) {
  Scalars scalars{isHermitian ? realOf(type) : type, alpha, beta};
  std::string traced =
      text("uplo=%c trans=%c n=%d k=%d lda=%d ldc=%d", letterOf(uplo), letterOf(trans), n, k, lda, ldc);
  return cublasCall(name, traced + scalars.traced(), [&] {
    cublasOperation_t flip = isHermitian ? CUBLAS_OP_C : CUBLAS_OP_T;
    if (isComplex(type)) require(trans == CUBLAS_OP_N || trans == flip, "herk takes N or C, and syrk N or T");
    Operand left = operated("A", type, a, trans, n, k, lda);
    Operand right = operated("A", type, a, trans == CUBLAS_OP_N ? flip : CUBLAS_OP_N, k, n, lda);
    enqueueProduct(name, handle, scalars, left, right, matrixAt("C", type, c, n, n, ldc), partOf(uplo), isHermitian);
  });
}

}  // namespace
}  // namespace standin

using namespace standin;

#define DEFINE_RANK_UPDATE(Name, Element, Scalar, TYPE, IS_HERMITIAN)                                            \
  cublasStatus_t Name(cublasHandle_t handle, cublasFillMode_t uplo, cublasOperation_t trans, int n, int k,       \
                      const Scalar *alpha, const Element *a, int lda, const Scalar *beta, Element *c, int ldc) { \
    return rankUpdate(__func__, TYPE, IS_HERMITIAN, handle, uplo, trans, n, k, alpha, a, lda, beta, c, ldc);     \
  }

#define DEFINE_PRODUCTS(X, Element, TYPE)                                                                            \
  cublasStatus_t cublas##X##gemm(cublasHandle_t handle, cublasOperation_t transa, cublasOperation_t transb, int m,   \
                                 int n, int k, const Element *alpha, const Element *a, int lda, const Element *b,    \
                                 int ldb, const Element *beta, Element *c, int ldc) {                                \
    return gemm(__func__, TYPE, handle, transa, transb, m, n, k, alpha, a, lda, b, ldb, beta, c, ldc);               \
  }                                                                                                                  \
  cublasStatus_t cublas##X##gemv(cublasHandle_t handle, cublasOperation_t trans, int m, int n, const Element *alpha, \
                                 const Element *a, int lda, const Element *x, int incx, const Element *beta,         \
                                 Element *y, int incy) {                                                             \
    return gemv(__func__, TYPE, handle, trans, m, n, alpha, a, lda, x, incx, beta, y, incy);                         \
  }                                                                                                                  \
  cublasStatus_t cublas##X##gemmStridedBatched(                                                                      \
      cublasHandle_t handle, cublasOperation_t transa, cublasOperation_t transb, int m, int n, int k,                \
      const Element *alpha, const Element *a, int lda, long long strideA, const Element *b, int ldb,                 \
      long long strideB, const Element *beta, Element *c, int ldc, long long strideC, int count) {                   \
    return gemm(__func__, TYPE, handle, transa, transb, m, n, k, alpha, a, lda, b, ldb, beta, c, ldc,                \
                {count, strideA, strideB, strideC});                                                                 \
  }                                                                                                                  \
  DEFINE_RANK_UPDATE(cublas##X##syrk, Element, Element, TYPE, false)

DEFINE_PRODUCTS(S, float, Type::FLOAT32)
DEFINE_PRODUCTS(D, double, Type::FLOAT64)
DEFINE_PRODUCTS(C, cuComplex, Type::COMPLEX64)
DEFINE_PRODUCTS(Z, cuDoubleComplex, Type::COMPLEX128)
DEFINE_RANK_UPDATE(cublasCherk, cuComplex, float, Type::COMPLEX64, true)
DEFINE_RANK_UPDATE(cublasZherk, cuDoubleComplex, double, Type::COMPLEX128, true)

cublasStatus_t cublasGemmEx(cublasHandle_t handle, cublasOperation_t transa, cublasOperation_t transb, int m, int n,
                            int k, const void *alpha, const void *a, cudaDataType typeA, int lda, const void *b,
                            cudaDataType typeB, int ldb, const void *beta, void *c, cudaDataType typeC, int ldc,
                            cublasComputeType_t compute, cublasGemmAlgo_t algorithm) {
  Extended types{typeA, typeB, typeC, compute, algorithm};
  return gemm(__func__, types.type(), handle, transa, transb, m, n, k, alpha, a, lda, b, ldb, beta, c, ldc, {}, &types);
}

cublasStatus_t cublasGemmStridedBatchedEx(cublasHandle_t handle, cublasOperation_t transa, cublasOperation_t transb,
                                          int m, int n, int k, const void *alpha, const void *a, cudaDataType typeA,
                                          int lda, long long strideA, const void *b, cudaDataType typeB, int ldb,
                                          long long strideB, const void *beta, void *c, cudaDataType typeC, int ldc,
                                          long long strideC, int count, cublasComputeType_t compute,
                                          cublasGemmAlgo_t algorithm) {
  Extended types{typeA, typeB, typeC, compute, algorithm};
  return gemm(__func__, types.type(), handle, transa, transb, m, n, k, alpha, a, lda, b, ldb, beta, c, ldc,
              {count, strideA, strideB, strideC}, &types);
}
