// gemm, gemv and strided batched gemm. Each checks its own arguments and then becomes the same batched product.
#include <algorithm>

#include "../driver/memory.h"
#include "handle.h"

namespace standin {
namespace {

// A batch of matrices in device memory, after any transposition. Steps count elements.
template <class Element>
struct Matrices {
  const char *name;
  uint64_t address;
  int64_t rows, columns, rowStep, columnStep, batchStep;

  uint64_t addressOf(int64_t batch, int64_t row, int64_t column) const {
    return address + (batch * batchStep + row * rowStep + column * columnStep) * sizeof(Element);
  }

  // From the lowest byte used to just past the highest.
  std::pair<uint64_t, uint64_t> extent(int64_t batches) const {
    uint64_t low = addressOf(batchStep < 0 ? batches - 1 : 0, rowStep < 0 ? rows - 1 : 0, 0);
    uint64_t high = addressOf(batchStep < 0 ? 0 : batches - 1, rowStep < 0 ? 0 : rows - 1, columns - 1);
    return {low, high + sizeof(Element)};
  }

  Allocation &locate(int64_t batches) const {
    if (address % sizeof(Element)) throw Violation{CUDA_ERROR_INVALID_VALUE, text("%s is misaligned", name)};
    auto [start, end] = extent(batches);
    Allocation &allocation = requireRange(start, end - start, CUDA_ERROR_INVALID_VALUE, name);
    require(allocation.kind == Allocation::DEVICE, "an operand is not in device memory");
    requireCurrent(allocation);
    return allocation;
  }

  template <class Visitor>
  void forEachAddress(int64_t batches, Visitor visitor) const {
    for (int64_t batch = 0; batch < batches; batch++) {
      for (int64_t column = 0; column < columns; column++) {
        for (int64_t row = 0; row < rows; row++) visitor(addressOf(batch, row, column));
      }
    }
  }
};

template <class Element>
Matrices<Element> matrices(const char *name, const Element *pointer, cublasOperation_t operation, int rows, int columns,
                           int leading, int64_t batchStep) {
  require(operation == CUBLAS_OP_N || operation == CUBLAS_OP_T || operation == CUBLAS_OP_C, "unknown operation");
  require(rows >= 0 && columns >= 0, "a size is negative");
  bool plain = operation == CUBLAS_OP_N;
  int least = std::max(1, plain ? rows : columns);
  if (leading < least) {
    throw Violation{CUDA_ERROR_INVALID_VALUE,
                    text("the leading dimension of %s is %d, but must be at least %d", name, leading, least)};
  }
  return {name,     reinterpret_cast<uint64_t>(pointer), rows, columns, plain ? 1 : leading, plain ? leading : 1,
          batchStep};
}

// With a negative increment, the vector starts at the far end of its memory.
template <class Element>
Matrices<Element> columnVector(const char *name, const Element *pointer, int64_t length, int increment) {
  if (increment == 0) throw Violation{CUDA_ERROR_INVALID_VALUE, text("the increment of %s is zero", name)};
  uint64_t lead = increment < 0 ? (1 - length) * increment * sizeof(Element) : 0;
  return {name, reinterpret_cast<uint64_t>(pointer) + lead, length, 1, increment, 0, 0};
}

// Element by element, since views of one array may interleave without sharing anything.
template <class Element>
void requireSeparate(const Matrices<Element> &output, const std::vector<Matrices<Element>> &inputs, int64_t batches) {
  auto [start, end] = output.extent(batches);
  std::vector<bool> written((end - start) / sizeof(Element));
  output.forEachAddress(batches, [&, start = start](uint64_t address) {
    auto flag = written[(address - start) / sizeof(Element)];
    require(!flag, "the results of the batch overlap each other");
    flag = true;
  });
  for (const Matrices<Element> &input : inputs) {
    auto [inputStart, inputEnd] = input.extent(batches);
    if (inputEnd <= start || end <= inputStart) continue;
    input.forEachAddress(batches, [&, start = start, end = end](uint64_t address) {
      if (address < start || address >= end || !written[(address - start) / sizeof(Element)]) return;
      throw Violation{CUDA_ERROR_INVALID_VALUE, text("%s overlaps %s", output.name, input.name)};
    });
  }
}

// One matrix of a batch, in host memory.
template <class Element>
struct HostMatrix {
  HostMatrix(const Matrices<Element> &all, int64_t batch) : rowStep(all.rowStep), columnStep(all.columnStep) {
    uint64_t address = all.addressOf(batch, 0, 0);
    first = reinterpret_cast<Element *>(findAllocation(address)->at(address));
  }
  Element &operator()(int64_t row, int64_t column) const { return first[row * rowStep + column * columnStep]; }

  Element *first;
  int64_t rowStep, columnStep;
};

// A·B, column-major. Sums are kept in the elements' own precision, in chunks, roughly as a GPU's tiles would have them.
template <class Element>
std::vector<Element> multiply(HostMatrix<Element> a, HostMatrix<Element> b, int64_t rows, int64_t columns,
                              int64_t depth) {
  constexpr int64_t CHUNK = 256;
  std::vector<Element> product(rows * columns), panel(rows * std::min(CHUNK, depth)), partial(rows);
  for (int64_t start = 0; start < depth; start += CHUNK) {
    int64_t count = std::min(CHUNK, depth - start);
    for (int64_t inner = 0; inner < count; inner++) {
      for (int64_t row = 0; row < rows; row++) panel[inner * rows + row] = a(row, start + inner);
    }
    for (int64_t column = 0; column < columns; column++) {
      std::fill(partial.begin(), partial.end(), 0);
      for (int64_t inner = 0; inner < count; inner++) {
        Element factor = b(start + inner, column);
        for (int64_t row = 0; row < rows; row++) partial[row] += panel[inner * rows + row] * factor;
      }
      for (int64_t row = 0; row < rows; row++) product[column * rows + row] += partial[row];
    }
  }
  return product;
}

// Queues C = alpha·A·B + beta·C. A zero alpha leaves A and B unread, and a zero beta leaves C unread.
template <class Element>
void enqueueProduct(const char *name, CublasHandle &handle, const Element *alphaPointer, Matrices<Element> a,
                    Matrices<Element> b, const Element *betaPointer, Matrices<Element> c, int64_t batches) {
  Stream &stream = handle.requireStream();
  for (const Element *scalar : {alphaPointer, betaPointer}) {
    Allocation *allocation = findAllocation(reinterpret_cast<uint64_t>(scalar));
    require(scalar && !(allocation && allocation->kind == Allocation::DEVICE), "alpha and beta must be in host memory");
  }
  if (c.rows == 0 || c.columns == 0 || batches == 0) return;

  Element alpha = *alphaPointer, beta = *betaPointer;
  std::vector<Matrices<Element>> inputs;
  if (alpha != 0 && a.columns > 0) inputs = {a, b};
  std::vector<Resource *> uses{&handle, &c.locate(batches)};
  for (const Matrices<Element> &input : inputs) uses.push_back(&input.locate(batches));
  requireSeparate(c, inputs, batches);

  stream.enqueue(name, uses, [=] {
    for (int64_t batch = 0; batch < batches; batch++) {
      std::vector<Element> product = inputs.empty()
                                         ? std::vector<Element>(c.rows * c.columns)
                                         : multiply<Element>({a, batch}, {b, batch}, c.rows, c.columns, a.columns);
      HostMatrix<Element> result(c, batch);
      for (int64_t column = 0; column < c.columns; column++) {
        for (int64_t row = 0; row < c.rows; row++) {
          result(row, column) = alpha * product[column * c.rows + row] + (beta == 0 ? 0 : beta * result(row, column));
        }
      }
    }
  });
}

char letterOf(cublasOperation_t operation) { return unsigned(operation) <= CUBLAS_OP_C ? "NTC"[operation] : '?'; }

template <class Element>
std::string traceScalars(const Element *alpha, const Element *beta) {
  auto show = [](const Element *scalar) {
    // Device addresses lie above every host address, and reading one would crash.
    bool readable = scalar && reinterpret_cast<uint64_t>(scalar) < FIRST_DEVICE_ADDRESS;
    return readable ? text("%g", double(*scalar)) : "?";
  };
  return " alpha=" + show(alpha) + " beta=" + show(beta);
}

struct Batching {
  int count = 1;
  long long strideA = 0, strideB = 0, strideC = 0;
};

template <class Element>
cublasStatus_t gemm(const char *name, cublasHandle_t handle, cublasOperation_t transa, cublasOperation_t transb, int m,
                    int n, int k, const Element *alpha, const Element *a, int lda, const Element *b, int ldb,
                    const Element *beta, Element *c, int ldc, Batching batching = {}) {
  auto [count, strideA, strideB, strideC] = batching;
  std::string traced = text("transa=%c transb=%c m=%d n=%d k=%d lda=%d ldb=%d ldc=%d", letterOf(transa),
                            letterOf(transb), m, n, k, lda, ldb, ldc) +
                       traceScalars(alpha, beta) +
                       text(" batchCount=%d strideA=%lld strideB=%lld strideC=%lld", count, strideA, strideB, strideC);
  return cublasCall(name, traced, [&] {
    require(batching.count >= 0, "the batch count is negative");
    auto left = matrices("A", a, transa, m, k, lda, batching.strideA);
    auto right = matrices("B", b, transb, k, n, ldb, batching.strideB);
    auto result = matrices("C", c, CUBLAS_OP_N, m, n, ldc, batching.strideC);
    enqueueProduct(name, lookUp<CublasHandle>(handle), alpha, left, right, beta, result, batching.count);
  });
}

template <class Element>
cublasStatus_t gemv(const char *name, cublasHandle_t handle, cublasOperation_t trans, int m, int n,
                    const Element *alpha, const Element *a, int lda, const Element *x, int incx, const Element *beta,
                    Element *y, int incy) {
  std::string traced = text("trans=%c m=%d n=%d lda=%d incx=%d incy=%d", letterOf(trans), m, n, lda, incx, incy);
  return cublasCall(name, traced + traceScalars(alpha, beta), [&] {
    // Unlike gemm's, these sizes are of the matrix as it is stored.
    int rows = trans == CUBLAS_OP_N ? m : n, columns = trans == CUBLAS_OP_N ? n : m;
    auto matrix = matrices("A", a, trans, rows, columns, lda, 0);
    auto input = columnVector("x", x, columns, incx), result = columnVector("y", y, rows, incy);
    // Also unlike gemm, an empty sum leaves y as it was.
    enqueueProduct(name, lookUp<CublasHandle>(handle), alpha, matrix, input, beta, result, columns > 0 ? 1 : 0);
  });
}

}  // namespace
}  // namespace standin

using namespace standin;

#define DEFINE_PRODUCTS(Element, Gemm, Gemv, GemmStridedBatched)                                                       \
  cublasStatus_t Gemm(cublasHandle_t handle, cublasOperation_t transa, cublasOperation_t transb, int m, int n, int k,  \
                      const Element *alpha, const Element *a, int lda, const Element *b, int ldb, const Element *beta, \
                      Element *c, int ldc) {                                                                           \
    return gemm(__func__, handle, transa, transb, m, n, k, alpha, a, lda, b, ldb, beta, c, ldc);                       \
  }                                                                                                                    \
  cublasStatus_t Gemv(cublasHandle_t handle, cublasOperation_t trans, int m, int n, const Element *alpha,              \
                      const Element *a, int lda, const Element *x, int incx, const Element *beta, Element *y,          \
                      int incy) {                                                                                      \
    return gemv(__func__, handle, trans, m, n, alpha, a, lda, x, incx, beta, y, incy);                                 \
  }                                                                                                                    \
  cublasStatus_t GemmStridedBatched(cublasHandle_t handle, cublasOperation_t transa, cublasOperation_t transb, int m,  \
                                    int n, int k, const Element *alpha, const Element *a, int lda, long long strideA,  \
                                    const Element *b, int ldb, long long strideB, const Element *beta, Element *c,     \
                                    int ldc, long long strideC, int count) {                                           \
    return gemm(__func__, handle, transa, transb, m, n, k, alpha, a, lda, b, ldb, beta, c, ldc,                        \
                {count, strideA, strideB, strideC});                                                                   \
  }

DEFINE_PRODUCTS(float, cublasSgemm, cublasSgemv, cublasSgemmStridedBatched)
DEFINE_PRODUCTS(double, cublasDgemm, cublasDgemv, cublasDgemmStridedBatched)
