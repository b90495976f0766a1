// Queued copies and fills.
#include <cstring>
#include <string_view>

#include "memory.h"
#include "stream.h"

namespace standin {
namespace {

Allocation &deviceRange(CUdeviceptr address, size_t bytes, const char *role) {
  Allocation &allocation = requireRange(address, bytes, CUDA_ERROR_INVALID_VALUE, role);
  require(allocation.kind == Allocation::DEVICE, "pinned memory was given where device memory belongs");
  return allocation;
}

// Null for pageable memory, whose size cannot be known.
Allocation *pinnedRange(const void *pointer, size_t bytes, const char *role) {
  require(pointer, "the host pointer is null");
  uint64_t address = reinterpret_cast<uint64_t>(pointer);
  Allocation *allocation = findAllocation(address);
  if (!allocation || !allocation->holds(address, 1)) return nullptr;
  require(allocation->kind == Allocation::PINNED, "device memory was given where host memory belongs");
  return &requireRange(address, bytes, CUDA_ERROR_INVALID_VALUE, role);
}

size_t checksum(const void *data, size_t bytes) {
  return std::hash<std::string_view>()({static_cast<const char *>(data), bytes});
}

std::string copyArguments(size_t bytes, CUstream stream) { return text("bytes=%zu stream=%p", bytes, stream); }

}  // namespace
}  // namespace standin

using namespace standin;

CUresult cuMemcpyHtoDAsync(CUdeviceptr to, const void *from, size_t bytes, CUstream handle) {
  const char *name = __func__;
  return call(name, copyArguments(bytes, handle), [&] {
    Stream &stream = lookUpStream(handle);
    if (bytes == 0) return;
    Allocation *target = &deviceRange(to, bytes, "the destination");
    Allocation *pinned = pinnedRange(from, bytes, "the source");
    if (!pinned) {
      // CUDA has taken its own copy of pageable memory by the time the call returns.
      stream.enqueue(name, {target}, [=, staged = std::string(static_cast<const char *>(from), bytes)] {
        std::memcpy(target->at(to), staged.data(), bytes);
      });
      return;
    }
    stream.enqueue(name, {target, pinned}, [=, sum = checksum(from, bytes), writes = pinned->deviceWrites] {
      if (pinned->deviceWrites == writes && checksum(from, bytes) != sum) {
        throw Violation{CUDA_ERROR_LAUNCH_FAILED, "the pinned source was overwritten before its queued copy ran"};
      }
      std::memcpy(target->at(to), from, bytes);
    });
  });
}

CUresult cuMemcpyDtoHAsync(void *to, CUdeviceptr from, size_t bytes, CUstream handle) {
  const char *name = __func__;
  return call(name, copyArguments(bytes, handle), [&] {
    Stream &stream = lookUpStream(handle);
    if (bytes == 0) return;
    Allocation *source = &deviceRange(from, bytes, "the source");
    Allocation *pinned = pinnedRange(to, bytes, "the destination");
    std::vector<Resource *> uses{source};
    if (pinned) uses.push_back(pinned);
    stream.enqueue(name, uses, [=] {
      if (pinned) pinned->deviceWrites++;
      std::memcpy(to, source->at(from), bytes);
    });
  });
}

CUresult cuMemcpyDtoDAsync(CUdeviceptr to, CUdeviceptr from, size_t bytes, CUstream handle) {
  const char *name = __func__;
  return call(name, copyArguments(bytes, handle), [&] {
    Stream &stream = lookUpStream(handle);
    if (bytes == 0) return;
    Allocation *target = &deviceRange(to, bytes, "the destination"), *source = &deviceRange(from, bytes, "the source");
    require(to + bytes <= from || from + bytes <= to, "the source and the destination overlap");
    stream.enqueue(name, {target, source}, [=] { std::memcpy(target->at(to), source->at(from), bytes); });
  });
}

CUresult cuMemcpyPeerAsync(CUdeviceptr to, CUcontext toContext, CUdeviceptr from, CUcontext fromContext, size_t bytes,
                           CUstream handle) {
  const char *name = __func__;
  return call(name, copyArguments(bytes, handle), [&] {
    Stream &stream = lookUpStream(handle);
    if (bytes == 0) return;
    Allocation *target = &deviceRange(to, bytes, "the destination"), *source = &deviceRange(from, bytes, "the source");
    require(target->context == &lookUpContext(toContext), "the destination is not in the context that is named");
    require(source->context == &lookUpContext(fromContext), "the source is not in the context that is named");
    require(source->context != target->context, "both sides are in one context");
    for (Allocation *side : {target, source}) stream.requireAfter(side->lastUses, *side);
    stream.enqueue(name, {target, source}, [=] { std::memcpy(target->at(to), source->at(from), bytes); });
    for (Allocation *side : {target, source}) side->lastPeerCopies[stream.handle] = stream.end();
  });
}

CUresult cuMemsetD8Async(CUdeviceptr to, unsigned char value, size_t bytes, CUstream handle) {
  const char *name = __func__;
  return call(name, copyArguments(bytes, handle), [&] {
    Stream &stream = lookUpStream(handle);
    if (bytes == 0) return;
    Allocation *target = &deviceRange(to, bytes, "the destination");
    stream.enqueue(name, {target}, [=] { std::memset(target->at(to), value, bytes); });
  });
}
