// The little that we call of oneMKL 2024 and later. Not every distribution of the library has its SYCL headers.
// The signatures are part of the symbols' names, so a library with other ones fails to link.
#pragma once

#include <cstdint>
#include <sycl/sycl.hpp>
#include <vector>

extern "C" void MKL_Get_Version_String(char* text, int length);
extern "C" void MKL_Free_Buffers();

namespace oneapi::mkl {

enum class transpose : char { nontrans = 0, trans = 1 };

template <typename T>
struct value_or_pointer {
  T value;
  const T* pointer = nullptr;
};

namespace blas {

enum class compute_mode : std::uint64_t { standard = std::uint64_t{1} << 61 };

namespace column_major {

#define LANEWISE_DECLARE_PRODUCTS(T)                                                                                  \
  sycl::event gemv(sycl::queue&, transpose, int64_t m, int64_t n, value_or_pointer<T> alpha, const T* a, int64_t lda, \
                   const T* x, int64_t x_step, value_or_pointer<T> beta, T* y, int64_t y_step,                        \
                   const std::vector<sycl::event>& after);                                                            \
  sycl::event gemm(sycl::queue&, transpose, transpose, int64_t m, int64_t n, int64_t k, value_or_pointer<T> alpha,    \
                   const T* a, int64_t lda, const T* b, int64_t ldb, value_or_pointer<T> beta, T* c, int64_t ldc,     \
                   compute_mode, const std::vector<sycl::event>& after);                                              \
  sycl::event gemm_batch(sycl::queue&, transpose, transpose, int64_t m, int64_t n, int64_t k,                         \
                         value_or_pointer<T> alpha, const T* a, int64_t lda, int64_t a_stride, const T* b,            \
                         int64_t ldb, int64_t b_stride, value_or_pointer<T> beta, T* c, int64_t ldc,                  \
                         int64_t c_stride, int64_t batches, compute_mode, const std::vector<sycl::event>& after);

LANEWISE_DECLARE_PRODUCTS(float)
LANEWISE_DECLARE_PRODUCTS(double)
#undef LANEWISE_DECLARE_PRODUCTS

}  // namespace column_major
}  // namespace blas
}  // namespace oneapi::mkl
