// cuSOLVER's handles, its version and its workspaces.
#include "handle.h"

#include <climits>

namespace standin {

cusolverStatus_t solverCall(const char *name, const std::string &arguments, std::function<void()> body) {
  switch (call(name, arguments, body)) {
    case CUDA_SUCCESS: return CUSOLVER_STATUS_SUCCESS;
    case CUDA_ERROR_INVALID_VALUE: return CUSOLVER_STATUS_INVALID_VALUE;
    case CUDA_ERROR_OUT_OF_MEMORY: return CUSOLVER_STATUS_ALLOC_FAILED;
    case CUDA_ERROR_UNKNOWN: return CUSOLVER_STATUS_INTERNAL_ERROR;
    case CUDA_ERROR_NOT_INITIALIZED:
    case CUDA_ERROR_INVALID_CONTEXT:
    case CUDA_ERROR_CONTEXT_IS_DESTROYED:
    case CUDA_ERROR_INVALID_HANDLE: return CUSOLVER_STATUS_NOT_INITIALIZED;
    default: return CUSOLVER_STATUS_EXECUTION_FAILED;
  }
}

cusolverStatus_t tellSize(const char *name, cusolverDnHandle_t handle, int64_t needed, int *result) {
  return solverCall(name, "", [&] {
    lookUp<SolverHandle>(handle);
    require(isOnHost(result), "the size must go to host memory");
    require(needed <= INT_MAX, "the size of the workspace does not fit an int");
    *result = needed;
  });
}

Operand workspaceAt(Type type, const void *pointer, int64_t length, int64_t needed) {
  if (length < needed)
    throw Violation{CUDA_ERROR_INVALID_VALUE, text("lwork is %ld, but must be at least %ld", length, needed)};
  return vectorAt("the workspace", type, pointer, length);
}

}  // namespace standin

using namespace standin;

cusolverStatus_t cusolverDnCreate(cusolverDnHandle_t *result) {
  return solverCall(__func__, "", [&] {
    requireRoomToStart(CUDA_ERROR_UNKNOWN);
    giveHandle(result, create<SolverHandle>());
  });
}

cusolverStatus_t cusolverDnDestroy(cusolverDnHandle_t handle) {
  return solverCall(__func__, text("handle=%p", handle), [&] { lookUp<SolverHandle>(handle).close(); });
}

cusolverStatus_t cusolverDnSetStream(cusolverDnHandle_t handle, cudaStream_t stream) {
  return solverCall(__func__, text("handle=%p stream=%p", handle, stream),
                    [&] { lookUp<SolverHandle>(handle).setStream(&lookUpStream(stream)); });
}

cusolverStatus_t cusolverGetProperty(libraryPropertyType type, int *value) {
  return solverCall(__func__, text("type=%d", type), [&] {
    constexpr int VERSION[] = {CUSOLVER_VER_MAJOR, CUSOLVER_VER_MINOR, CUSOLVER_VER_PATCH};
    require(unsigned(type) <= PATCH_LEVEL, "unknown property");
    *value = VERSION[type];
  });
}

cusolverStatus_t cusolverDnCreateSyevjInfo(syevjInfo_t *result) {
  return solverCall(__func__, "", [&] { giveHandle(result, create<SyevjParameters>()); });
}

cusolverStatus_t cusolverDnDestroySyevjInfo(syevjInfo_t parameters) {
  return solverCall(__func__, "", [&] { destroy(lookUp<SyevjParameters>(parameters)); });
}

cusolverStatus_t cusolverDnCreateGesvdjInfo(gesvdjInfo_t *result) {
  return solverCall(__func__, "", [&] { giveHandle(result, create<GesvdjParameters>()); });
}

cusolverStatus_t cusolverDnDestroyGesvdjInfo(gesvdjInfo_t parameters) {
  return solverCall(__func__, "", [&] { destroy(lookUp<GesvdjParameters>(parameters)); });
}
