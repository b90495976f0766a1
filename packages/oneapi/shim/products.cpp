// A C interface to oneMKL's products, which src/onemkl-library.ts binds. Matrices are column-major.
// A function that can fail returns null, or a message that lasts until the thread's next call.
#include <cstdio>
#include <exception>
#include <new>

#include "onemkl-api.h"
#include "queue.h"

#define EXPORT extern "C" __attribute__((visibility("default")))

namespace {

namespace blas = oneapi::mkl::blas::column_major;
using oneapi::mkl::transpose;

// Without this, a variable in the environment could lower the precision of float32.
constexpr auto full_precision = oneapi::mkl::blas::compute_mode::standard;

thread_local char message[1024];
thread_local bool out_of_memory;

const char* fail(const char* reason, bool is_out_of_memory = false) {
  std::snprintf(message, sizeof message, "%s", reason);
  out_of_memory = is_out_of_memory;
  return message;
}

template <typename Work>
const char* guarded(Work work) noexcept {
  try {
    work();
    return nullptr;
  } catch (const sycl::exception& error) {
    return fail(error.what(), error.code() == sycl::errc::memory_allocation);
  } catch (const std::bad_alloc& error) {
    return fail(error.what(), true);
  } catch (const std::exception& error) {
    return fail(error.what());
  } catch (...) {
    return fail("an unknown exception");
  }
}

// SYCL's own handler would end the process.
void rethrow(const sycl::exception_list& errors) {
  for (const auto& error : errors) std::rethrow_exception(error);
}

// Calls `submit` with a zero of the element type, and waits for the event that it returns.
template <typename Submit>
const char* compute(sycl::queue* queue, bool is_double, Submit submit) noexcept {
  return guarded([&] {
    try {
      sycl::event done = is_double ? submit(0.0) : submit(0.0f);
      // SYCL may not have put the work on our list yet, so only its event tells when the result is there.
      done.wait_and_throw();
    } catch (...) {
      // Whatever part was queued must end before the caller frees the operands.
      queue->wait();
      throw;
    }
  });
}

transpose operation(bool is_transposed) { return is_transposed ? transpose::trans : transpose::nontrans; }

}  // namespace

EXPORT int lanewise_onemkl_shim_version() { return 2; }

EXPORT void lanewise_onemkl_version(char* text, int length) { MKL_Get_Version_String(text, length); }

// Whether the thread's last failure was for lack of memory.
EXPORT bool lanewise_onemkl_out_of_memory() { return out_of_memory; }

EXPORT const char* lanewise_onemkl_open(void* driver, void* device, void* context, void* list, sycl::queue** queue) {
  return guarded([&] { *queue = new sycl::queue(adopt({driver, device, context, list}, rethrow)); });
}

EXPORT void lanewise_onemkl_close(sycl::queue* queue) {
  guarded([&] { queue->wait(); });
  // oneMKL keeps kernels and scratch memory of the context, which is about to be destroyed.
  guarded(MKL_Free_Buffers);
  delete queue;
}

EXPORT const char* lanewise_onemkl_gemv(sycl::queue* queue, bool is_double, double alpha, double beta, bool transposed,
                                        int64_t m, int64_t n, const void* a, int64_t lda, const void* x, int64_t x_step,
                                        void* y, int64_t y_step) {
  return compute(queue, is_double, [&](auto zero) {
    using T = decltype(zero);
    return blas::gemv(*queue, operation(transposed), m, n, {T(alpha)}, static_cast<const T*>(a), lda,
                      static_cast<const T*>(x), x_step, {T(beta)}, static_cast<T*>(y), y_step, {});
  });
}

EXPORT const char* lanewise_onemkl_gemm(sycl::queue* queue, bool is_double, double alpha, double beta,
                                        bool a_transposed, bool b_transposed,              //
                                        int64_t m, int64_t n, int64_t k, int64_t batches,  //
                                        const void* a, int64_t lda, int64_t a_stride,      //
                                        const void* b, int64_t ldb, int64_t b_stride,      //
                                        void* c, int64_t ldc, int64_t c_stride) {
  const transpose a_operation = operation(a_transposed), b_operation = operation(b_transposed);
  return compute(queue, is_double, [&](auto zero) {
    using T = decltype(zero);
    const T *left = static_cast<const T*>(a), *right = static_cast<const T*>(b);
    T* result = static_cast<T*>(c);
    if (batches == 1) {
      return blas::gemm(*queue, a_operation, b_operation, m, n, k, {T(alpha)}, left, lda, right, ldb, {T(beta)}, result, ldc,
                        full_precision, {});
    }
    return blas::gemm_batch(*queue, a_operation, b_operation, m, n, k, {T(alpha)}, left, lda, a_stride, right, ldb,
                            b_stride, {T(beta)}, result, ldc, c_stride, batches, full_precision, {});
  });
}
