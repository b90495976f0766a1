#include "context.h"

#include <cstring>
#include <vector>

#include "injection.h"

namespace standin {
namespace {

thread_local Context *current = nullptr;

// State is never destructed, because a program may still call the driver from its exit handlers.
Context &contextOf(CUdevice device) {
  static auto &contexts = *new std::map<CUdevice, Context>;
  return contexts.try_emplace(device, Context{device}).first->second;
}

Context &primaryContext(CUdevice device) {
  requireDevice(device);
  return contextOf(device);
}

bool mentions(const char *name, std::initializer_list<const char *> words) {
  for (const char *word : words) {
    if (std::strstr(name, word)) return true;
  }
  return false;
}

// Devices are linked in pairs, so that there are both kinds of copy.
bool canAccess(CUdevice device, CUdevice peer) { return (device ^ peer) == 1; }

CUcontext handleOf(Context *context) { return reinterpret_cast<CUcontext>(context); }

void releaseLastReference(Context &context) {
  std::vector<uintptr_t> leaked;
  std::string names;
  for (auto &[handle, resource] : resources()) {
    if (resource->context != &context) continue;
    if (leaked.size() < 8) names += (leaked.empty() ? "" : ", ") + resource->describe();
    leaked.push_back(handle);
  }
  for (uintptr_t handle : leaked) {
    // Another device's queued copy may still point to it.
    if (Resource *resource = resources()[handle].get(); resource->queuedUses && !resource->lastPeerCopies.empty())
      resources()[handle].release();
    resources().erase(handle);
  }
  for (int device = 0; device < settings().deviceCount; device++) contextOf(device).peers.erase(context.device);
  // After a fault every call fails, so nothing could have been freed.
  bool faulted = context.fault != CUDA_SUCCESS;
  if (!context.isGone) context = Context{context.device};
  if (leaked.empty() || faulted) return;
  throw Violation{CUDA_ERROR_ILLEGAL_STATE, text("the context was released with %zu leaked: ", leaked.size()) + names};
}

}  // namespace

CUresult injectFailure(const char *name, CUresult passing) {
  Injected injected = injectAt(name);
  if (injected == Injected::NOTHING) return CUDA_SUCCESS;
  if (injected == Injected::LOSS) {
    Context &context = current ? *current : contextOf(0);
    context.isGone = true;
    throw Refusal{context.fault = CUDA_ERROR_ILLEGAL_ADDRESS};
  }
  // None of these can run out of memory. The first kind do their work all the same, so that a leak is the caller's.
  if (mentions(name, {"Free", "Destroy", "Unload", "Release", "Synchronize"})) return CUDA_ERROR_UNKNOWN;
  throw Refusal{mentions(name, {"Query", "SetCurrent"}) ? CUDA_ERROR_UNKNOWN : passing};
}

void requireRoomToStart(CUresult otherwise) {
  constexpr size_t NEEDED_BYTES = 4 << 20;
  if (settings().memoryBytes - currentContext().allocatedBytes < NEEDED_BYTES) throw Refusal{otherwise};
}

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

Context &lookUpContext(CUcontext handle) {
  for (int device = 0; device < settings().deviceCount; device++) {
    Context &context = primaryContext(device);
    if (handleOf(&context) == handle && context.retainCount) return context;
  }
  throw Violation{CUDA_ERROR_INVALID_CONTEXT, text("%p is not a retained context", handle)};
}

ContextScope::ContextScope(Context *context) : outer(current) { current = context; }
ContextScope::~ContextScope() { current = outer; }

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
    current = handle ? &lookUpContext(handle) : nullptr;
  });
}

CUresult cuCtxGetCurrent(CUcontext *result) {
  return call(__func__, "", [&] {
    requireInitialised();
    *result = handleOf(current);
  });
}

CUresult cuDeviceCanAccessPeer(int *result, CUdevice device, CUdevice peer) {
  return call(__func__, text("device=%d peer=%d", device, peer), [&] {
    requireDevice(device);
    requireDevice(peer);
    *result = canAccess(device, peer);
  });
}

CUresult cuCtxEnablePeerAccess(CUcontext handle, unsigned flags) {
  return call(__func__, text("context=%p", handle), [&] {
    Context &context = currentContext();
    int peer = lookUpContext(handle).device;
    require(flags == 0, "the flags must be 0");
    if (!canAccess(context.device, peer))
      throw Violation{CUDA_ERROR_PEER_ACCESS_UNSUPPORTED, text("device %d cannot access %d", context.device, peer)};
    if (!context.peers.insert(peer).second) throw Refusal{CUDA_ERROR_PEER_ACCESS_ALREADY_ENABLED};
  });
}
