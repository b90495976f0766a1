// cuBLAS handles, versions and the names of statuses.
#include "handle.h"

namespace standin {

cublasStatus_t statusOf(CUresult result) {
  switch (result) {
    case CUDA_SUCCESS: return CUBLAS_STATUS_SUCCESS;
    case CUDA_ERROR_INVALID_VALUE: return CUBLAS_STATUS_INVALID_VALUE;
    case CUDA_ERROR_OUT_OF_MEMORY: return CUBLAS_STATUS_ALLOC_FAILED;
    case CUDA_ERROR_NOT_SUPPORTED: return CUBLAS_STATUS_NOT_SUPPORTED;
    case CUDA_ERROR_NOT_INITIALIZED:
    case CUDA_ERROR_INVALID_CONTEXT:
    case CUDA_ERROR_CONTEXT_IS_DESTROYED:
    case CUDA_ERROR_INVALID_HANDLE: return CUBLAS_STATUS_NOT_INITIALIZED;
    default: return CUBLAS_STATUS_EXECUTION_FAILED;
  }
}

}  // namespace standin

using namespace standin;

cublasStatus_t cublasCreate(cublasHandle_t *result) {
  return cublasCall(__func__, "", [&] {
    if (!settings().hasCublas) throw Refusal{CUDA_ERROR_NOT_INITIALIZED};
    requireRoomToStart(CUDA_ERROR_NOT_INITIALIZED);
    giveHandle(result, create<CublasHandle>());
  });
}

cublasStatus_t cublasDestroy(cublasHandle_t pointer) {
  return cublasCall(__func__, text("handle=%p", pointer), [&] { lookUp<CublasHandle>(pointer).close(); });
}

cublasStatus_t cublasSetStream(cublasHandle_t handle, cudaStream_t stream) {
  return cublasCall(__func__, text("handle=%p stream=%p", handle, stream),
                    [&] { lookUp<CublasHandle>(handle).setStream(&lookUpStream(stream)); });
}

cublasStatus_t cublasSetMathMode(cublasHandle_t handle, cublasMath_t mode) {
  return cublasCall(__func__, text("mode=%d", mode), [&] {
    int precision = mode & ~CUBLAS_MATH_DISALLOW_REDUCED_PRECISION_REDUCTION;
    bool isTf32 = precision == CUBLAS_TF32_TENSOR_OP_MATH;
    if (!isTf32 && precision != CUBLAS_DEFAULT_MATH && precision != CUBLAS_PEDANTIC_MATH)
      throw Violation{CUDA_ERROR_NOT_SUPPORTED, "the stand-in has only the default, pedantic and TF32 math modes"};
    CublasHandle &found = lookUp<CublasHandle>(handle);
    found.allowsTf32 = isTf32;
    found.allowsNarrowSums = precision == mode;
  });
}

cublasStatus_t cublasGetVersion(cublasHandle_t handle, int *version) {
  return cublasCall(__func__, "", [&] {
    if (handle) lookUp<CublasHandle>(handle);
    *version = CUBLAS_VERSION;
  });
}

cublasStatus_t cublasGetProperty(libraryPropertyType type, int *value) {
  return cublasCall(__func__, text("type=%d", type), [&] {
    require(type == MAJOR_VERSION || type == MINOR_VERSION || type == PATCH_LEVEL, "unknown property");
    *value = type == MAJOR_VERSION ? CUBLAS_VER_MAJOR : type == MINOR_VERSION ? CUBLAS_VER_MINOR : CUBLAS_VER_PATCH;
  });
}

const char *cublasGetStatusName(cublasStatus_t status) {
  trace(__func__, text("status=%d", status));
  switch (status) {
    case CUBLAS_STATUS_SUCCESS: return "CUBLAS_STATUS_SUCCESS";
    case CUBLAS_STATUS_NOT_INITIALIZED: return "CUBLAS_STATUS_NOT_INITIALIZED";
    case CUBLAS_STATUS_ALLOC_FAILED: return "CUBLAS_STATUS_ALLOC_FAILED";
    case CUBLAS_STATUS_INVALID_VALUE: return "CUBLAS_STATUS_INVALID_VALUE";
    case CUBLAS_STATUS_EXECUTION_FAILED: return "CUBLAS_STATUS_EXECUTION_FAILED";
    case CUBLAS_STATUS_NOT_SUPPORTED: return "CUBLAS_STATUS_NOT_SUPPORTED";
    default: return "unknown status";
  }
}

const char *cublasGetStatusString(cublasStatus_t status) {
  trace(__func__, text("status=%d", status));
  switch (status) {
    case CUBLAS_STATUS_SUCCESS: return "success";
    case CUBLAS_STATUS_NOT_INITIALIZED: return "there is no usable handle or context";
    case CUBLAS_STATUS_ALLOC_FAILED: return "out of memory";
    case CUBLAS_STATUS_INVALID_VALUE: return "an argument is not valid";
    case CUBLAS_STATUS_EXECUTION_FAILED: return "the work could not be run";
    case CUBLAS_STATUS_NOT_SUPPORTED: return "the stand-in does not support this";
    default: return "unknown status";
  }
}
