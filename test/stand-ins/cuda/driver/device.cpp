// Start-up, what the devices say about themselves, and the names of errors.
#include <cstdio>

#include "context.h"

namespace standin {
namespace {

bool initialised = false;

int deviceAttribute(CUdevice_attribute attribute) {
  switch (attribute) {
    case CU_DEVICE_ATTRIBUTE_COMPUTE_CAPABILITY_MAJOR: return settings().major;
    case CU_DEVICE_ATTRIBUTE_COMPUTE_CAPABILITY_MINOR: return settings().minor;
    case CU_DEVICE_ATTRIBUTE_WARP_SIZE: return WARP_SIZE;
    case CU_DEVICE_ATTRIBUTE_MAX_THREADS_PER_BLOCK: return MAXIMUM_BLOCK_THREADS;
    case CU_DEVICE_ATTRIBUTE_MAX_BLOCK_DIM_X: return MAXIMUM_BLOCK[0];
    case CU_DEVICE_ATTRIBUTE_MAX_BLOCK_DIM_Y: return MAXIMUM_BLOCK[1];
    case CU_DEVICE_ATTRIBUTE_MAX_BLOCK_DIM_Z: return MAXIMUM_BLOCK[2];
    case CU_DEVICE_ATTRIBUTE_MAX_GRID_DIM_X: return MAXIMUM_GRID[0];
    case CU_DEVICE_ATTRIBUTE_MAX_GRID_DIM_Y: return MAXIMUM_GRID[1];
    case CU_DEVICE_ATTRIBUTE_MAX_GRID_DIM_Z: return MAXIMUM_GRID[2];
    case CU_DEVICE_ATTRIBUTE_MAX_SHARED_MEMORY_PER_BLOCK:
    case CU_DEVICE_ATTRIBUTE_MAX_SHARED_MEMORY_PER_BLOCK_OPTIN: return MAXIMUM_SHARED_BYTES;
    case CU_DEVICE_ATTRIBUTE_MAX_SHARED_MEMORY_PER_MULTIPROCESSOR:
    case CU_DEVICE_ATTRIBUTE_TOTAL_CONSTANT_MEMORY:
    case CU_DEVICE_ATTRIBUTE_MAX_REGISTERS_PER_BLOCK:
    case CU_DEVICE_ATTRIBUTE_MAX_REGISTERS_PER_MULTIPROCESSOR: return 64 << 10;
    // Few, so that grids sized to fill the device stay quick.
    case CU_DEVICE_ATTRIBUTE_MULTIPROCESSOR_COUNT: return 4;
    case CU_DEVICE_ATTRIBUTE_MAX_THREADS_PER_MULTIPROCESSOR: return 2048;
    case CU_DEVICE_ATTRIBUTE_MAX_BLOCKS_PER_MULTIPROCESSOR: return 16;
    case CU_DEVICE_ATTRIBUTE_L2_CACHE_SIZE: return 4 << 20;
    case CU_DEVICE_ATTRIBUTE_UNIFIED_ADDRESSING:
    case CU_DEVICE_ATTRIBUTE_CAN_MAP_HOST_MEMORY: return 1;
    case CU_DEVICE_ATTRIBUTE_INTEGRATED:
    case CU_DEVICE_ATTRIBUTE_COMPUTE_MODE:
    case CU_DEVICE_ATTRIBUTE_KERNEL_EXEC_TIMEOUT:
    case CU_DEVICE_ATTRIBUTE_MANAGED_MEMORY:
    case CU_DEVICE_ATTRIBUTE_MEMORY_POOLS_SUPPORTED: return 0;
    default: throw Violation{CUDA_ERROR_INVALID_VALUE, text("the stand-in has no device attribute %d", attribute)};
  }
}

struct ErrorText {
  CUresult result;
  const char *name, *description;
};

#define ERROR_TEXT(result, description) {result, #result, description}
constexpr ErrorText ERROR_TEXTS[] = {
    ERROR_TEXT(CUDA_SUCCESS, "success"),
    ERROR_TEXT(CUDA_ERROR_INVALID_VALUE, "an argument is not valid"),
    ERROR_TEXT(CUDA_ERROR_OUT_OF_MEMORY, "out of memory"),
    ERROR_TEXT(CUDA_ERROR_NOT_INITIALIZED, "the driver has not been initialised"),
    ERROR_TEXT(CUDA_ERROR_NO_DEVICE, "there is no device"),
    ERROR_TEXT(CUDA_ERROR_INVALID_DEVICE, "no device has that number"),
    ERROR_TEXT(CUDA_ERROR_INVALID_CONTEXT, "the context is missing or wrong"),
    ERROR_TEXT(CUDA_ERROR_PEER_ACCESS_UNSUPPORTED, "the devices are not linked"),
    ERROR_TEXT(CUDA_ERROR_PEER_ACCESS_ALREADY_ENABLED, "the context has that access already"),
    ERROR_TEXT(CUDA_ERROR_INVALID_PTX, "the PTX did not assemble"),
    ERROR_TEXT(CUDA_ERROR_INVALID_HANDLE, "the handle is not live"),
    ERROR_TEXT(CUDA_ERROR_ILLEGAL_STATE, "the resource is not in a state for this"),
    ERROR_TEXT(CUDA_ERROR_NOT_FOUND, "nothing has that name"),
    ERROR_TEXT(CUDA_ERROR_NOT_READY, "the work has not finished"),
    ERROR_TEXT(CUDA_ERROR_ILLEGAL_ADDRESS, "a kernel used an illegal address"),
    ERROR_TEXT(CUDA_ERROR_LAUNCH_TIMEOUT, "a kernel did not finish"),
    ERROR_TEXT(CUDA_ERROR_CONTEXT_IS_DESTROYED, "the context has been released"),
    ERROR_TEXT(CUDA_ERROR_MISALIGNED_ADDRESS, "a kernel used a misaligned address"),
    ERROR_TEXT(CUDA_ERROR_LAUNCH_FAILED, "queued work failed"),
    ERROR_TEXT(CUDA_ERROR_NOT_SUPPORTED, "the stand-in does not support this"),
    ERROR_TEXT(CUDA_ERROR_UNKNOWN, "the call was told to fail"),
};

CUresult describeError(CUresult error, const char **result, const char *ErrorText::*field) {
  *result = nullptr;
  for (const ErrorText &entry : ERROR_TEXTS) {
    if (entry.result == error) *result = entry.*field;
  }
  return *result ? CUDA_SUCCESS : CUDA_ERROR_INVALID_VALUE;
}

}  // namespace

void requireInitialised() {
  if (!initialised) throw Violation{CUDA_ERROR_NOT_INITIALIZED, "cuInit has not succeeded"};
}

void requireDevice(CUdevice device) {
  requireInitialised();
  if (device < 0 || device >= settings().deviceCount) throw Refusal{CUDA_ERROR_INVALID_DEVICE};
}

}  // namespace standin

using namespace standin;

CUresult cuInit(unsigned flags) {
  return call(__func__, "", [&] {
    require(flags == 0, "the flags must be 0");
    if (settings().deviceCount == 0) throw Refusal{CUDA_ERROR_NO_DEVICE};
    initialised = true;
  });
}

CUresult cuDriverGetVersion(int *version) {
  return call(__func__, "", [&] { *version = CUDA_VERSION; });
}

CUresult cuGetErrorName(CUresult error, const char **name) {
  trace(__func__, text("error=%d", error));
  return describeError(error, name, &ErrorText::name);
}

CUresult cuGetErrorString(CUresult error, const char **description) {
  trace(__func__, text("error=%d", error));
  return describeError(error, description, &ErrorText::description);
}

CUresult cuDeviceGetCount(int *count) {
  return call(__func__, "", [&] {
    requireInitialised();
    *count = settings().deviceCount;
  });
}

CUresult cuDeviceGet(CUdevice *device, int ordinal) {
  return call(__func__, text("device=%d", ordinal), [&] {
    requireDevice(ordinal);
    *device = ordinal;
  });
}

CUresult cuDeviceGetName(char *name, int capacity, CUdevice device) {
  return call(__func__, text("device=%d", device), [&] {
    requireDevice(device);
    require(name && capacity > 0, "there is no room for the name");
    std::snprintf(name, capacity, "CUDA stand-in %d (not a GPU)", device);
  });
}

CUresult cuDeviceGetUuid(CUuuid *uuid, CUdevice device) {
  return call(__func__, text("device=%d", device), [&] {
    requireDevice(device);
    // They differ only after a zero byte, which catches a caller that reads them as text.
    *uuid = {"stand-in"};
    uuid->bytes[sizeof uuid->bytes - 1] = char(device);
  });
}

CUresult cuDeviceGetAttribute(int *value, CUdevice_attribute attribute, CUdevice device) {
  return call(__func__, text("attribute=%d device=%d", attribute, device), [&] {
    requireDevice(device);
    *value = deviceAttribute(attribute);
  });
}

CUresult cuDeviceTotalMem(size_t *bytes, CUdevice device) {
  return call(__func__, text("device=%d", device), [&] {
    requireDevice(device);
    *bytes = settings().memoryBytes;
  });
}
