#include "context.h"

#include <vector>

namespace standin {
namespace {

thread_local Context *current = nullptr;

// State is never destructed, because a program may still call the driver from its exit handlers.
Context &primaryContext(CUdevice device) {
  static auto &contexts = *new std::map<CUdevice, Context>;
  requireDevice(device);
  return contexts.try_emplace(device, Context{device}).first->second;
}

CUcontext handleOf(Context *context) { return reinterpret_cast<CUcontext>(context); }

void releaseLastReference(Context &context) {
  std::vector<uintptr_t> leaked;
  std::string names;
  for (auto &[handle, resource] : resources()) {
    if (resource->context != &context) continue;
    if (leaked.size() < 8) names += (leaked.empty() ? "" : ", ") + resource->describe();
    leaked.push_back(handle);
  }
  for (uintptr_t handle : leaked) resources().erase(handle);
  // After a fault every call fails, so nothing could have been freed.
  bool faulted = context.fault != CUDA_SUCCESS;
  context = Context{context.device};
  if (leaked.empty() || faulted) return;
  throw Violation{CUDA_ERROR_ILLEGAL_STATE, text("the context was released with %zu leaked: ", leaked.size()) + names};
}

}  // namespace

std::mutex &driverLock() {
  static auto &lock = *new std::mutex;
  return lock;
}

std::map<uintptr_t, std::unique_ptr<Resource>> &resources() {
  static auto &resources = *new std::map<uintptr_t, std::unique_ptr<Resource>>;
  return resources;
}

Context &currentContext() {
  requireInitialised();
  if (!current) throw Violation{CUDA_ERROR_INVALID_CONTEXT, "this thread has no current context"};
  if (!current->retainCount) throw Violation{CUDA_ERROR_CONTEXT_IS_DESTROYED, "the current context has been released"};
  if (current->fault) throw Refusal{current->fault};
  return *current;
}

void requireCurrent(const Resource &resource) {
  if (resource.context == &currentContext()) return;
  throw Violation{CUDA_ERROR_INVALID_CONTEXT,
                  resource.describe() + text(" belongs to device %d, but device %d is current",
                                             resource.context->device, current->device)};
}

void Resource::requireIdle() const {
  if (queuedUses)
    throw Violation{CUDA_ERROR_ILLEGAL_STATE, "queued work still uses " + describe() + "; wait for it first"};
}

void adopt(Resource *resource) {
  static uintptr_t lastHandle = 0x1000;
  resource->context = current;
  resource->handle = lastHandle += 0x10;
  resources()[resource->handle].reset(resource);
}

void destroy(Resource &resource) {
  resource.requireIdle();
  resources().erase(uintptr_t(resource.handle));
}

}  // namespace standin

using namespace standin;

CUresult cuDevicePrimaryCtxRetain(CUcontext *result, CUdevice device) {
  return call(__func__, text("device=%d", device), [&] {
    Context &context = primaryContext(device);
    context.retainCount++;
    *result = handleOf(&context);
  });
}

CUresult cuDevicePrimaryCtxRelease(CUdevice device) {
  return call(__func__, text("device=%d", device), [&] {
    Context &context = primaryContext(device);
    if (!context.retainCount) throw Violation{CUDA_ERROR_INVALID_CONTEXT, "the context is not retained"};
    if (--context.retainCount == 0) releaseLastReference(context);
  });
}

CUresult cuCtxSetCurrent(CUcontext handle) {
  return call(__func__, text("context=%p", handle), [&] {
    requireInitialised();
    Context *found = nullptr;
    for (int device = 0; device < settings().deviceCount; device++) {
      Context &context = primaryContext(device);
      if (handleOf(&context) == handle && context.retainCount) found = &context;
    }
    if (handle && !found) throw Violation{CUDA_ERROR_INVALID_CONTEXT, text("%p is not a retained context", handle)};
    current = found;
  });
}

CUresult cuCtxGetCurrent(CUcontext *result) {
  return call(__func__, "", [&] {
    requireInitialised();
    *result = handleOf(current);
  });
}
