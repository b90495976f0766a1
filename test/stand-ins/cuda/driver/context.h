// Contexts, the resources that they own, and the frame around every entry point.
#pragma once
#include <cstdint>
#include <map>
#include <memory>
#include <mutex>
#include <set>

#include "report.h"

namespace standin {

constexpr unsigned WARP_SIZE = 32, MAXIMUM_BLOCK_THREADS = 1024;
constexpr unsigned MAXIMUM_BLOCK[3] = {1024, 1024, 64}, MAXIMUM_GRID[3] = {0x7fffffff, 65535, 65535};
constexpr unsigned MAXIMUM_SHARED_BYTES = 48 << 10, MAXIMUM_PARAMETER_BYTES = 4 << 10;

// The primary context of one device.
struct Context {
  int device;
  int retainCount = 0;
  size_t allocatedBytes = 0;
  CUresult fault = CUDA_SUCCESS;  // Sticky, until the last release.
  bool isGone = false;            // An injected loss outlasts that too.
  std::set<int> peers = {};       // The devices that it has been given access to.
};

// A position in each of some streams, by their handles.
using Positions = std::map<uintptr_t, uint64_t>;

// Anything that must be destroyed before its context is released.
struct Resource {
  virtual ~Resource() = default;
  virtual std::string describe() const = 0;
  void requireIdle() const;

  Context *context = nullptr;
  uintptr_t handle = 0;
  int queuedUses = 0;
  Positions lastUses, lastPeerCopies;
};

// The calling thread's context, which must be live and free of faults.
Context &currentContext();

// The context with this handle, which must be retained.
Context &lookUpContext(CUcontext handle);

// Queued work runs in its own context, whichever thread gets to it.
class ContextScope {
 public:
  explicit ContextScope(Context *context);
  ~ContextScope();

 private:
  Context *outer;
};

// Live resources by handle. Handles are never reused, so a stale one is always noticed.
std::map<uintptr_t, std::unique_ptr<Resource>> &resources();
void adopt(Resource *resource);
void destroy(Resource &resource);

template <class Kind, class... Arguments>
Kind &create(Arguments &&...arguments) {
  currentContext();
  Kind *resource = new Kind(std::forward<Arguments>(arguments)...);
  adopt(resource);
  return *resource;
}

template <class Handle>
void giveHandle(Handle *result, const Resource &resource) {
  *result = reinterpret_cast<Handle>(resource.handle);
}

void requireCurrent(const Resource &resource);

template <class Kind>
Kind &lookUpAnywhere(const void *handle) {
  auto entry = resources().find(reinterpret_cast<uintptr_t>(handle));
  Kind *resource = entry == resources().end() ? nullptr : dynamic_cast<Kind *>(entry->second.get());
  if (!resource) throw Violation{CUDA_ERROR_INVALID_HANDLE, text("%p is not a live %s", handle, Kind::NAME)};
  return *resource;
}

template <class Kind>
Kind &lookUp(const void *handle) {
  currentContext();
  Kind &resource = lookUpAnywhere<Kind>(handle);
  requireCurrent(resource);
  return resource;
}

inline void require(bool condition, const char *complaint) {
  if (!condition) throw Violation{CUDA_ERROR_INVALID_VALUE, complaint};
}

// One lock guards all state. Kernels run while it is held.
std::mutex &driverLock();

// Counts a call, and throws a Refusal if it is the one to fail. If it is to do its work first, returns its result.
CUresult injectFailure(const char *name, CUresult passing);

// A library does not say so when it has no room to start in.
void requireRoomToStart(CUresult otherwise);

// Traces a call, runs its body under the lock, and turns what the body throws into a result.
// `passing` is how it fails on demand.
template <class Body>
CUresult call(const char *name, const std::string &arguments, Body body, CUresult passing = CUDA_ERROR_OUT_OF_MEMORY) {
  std::lock_guard<std::mutex> lock(driverLock());
  trace(name, arguments);
  try {
    CUresult result = injectFailure(name, passing);
    body();
    return result;
  } catch (const Refusal &refusal) {
    return refusal.result;
  } catch (const Violation &violation) {
    report(name, violation);
    return violation.result;
  }
}

void requireInitialised();
void requireDevice(CUdevice device);

}  // namespace standin
