// Handles, and the rules of lifetime that all objects share.
#pragma once
#include <map>
#include <memory>
#include <set>

#include "report.h"

namespace standin {

struct Device;

struct Object {
  const char *kind;
  // What this was made from, and must not outlive.
  Object *parent;
  std::set<Object *> children;
  int queuedUses = 0;

  Object(const char *kind, Object *parent);
  Object(const Object &) = delete;
  virtual ~Object();
  void checkDestroyable() const;
};

struct Context : Object {
  static constexpr const char *KIND = "context";
  // Set by a fault in queued work, or by the loss of its device.
  bool lost = false;
  // The one that it was last used with.
  Device *device = nullptr;

  Context() : Object(KIND, nullptr) {}
};

Context &contextOf(Object &object);
void checkSameContext(Object &first, Object &second);

// Handles are serial numbers, so that a destroyed one never comes to mean another object.
std::map<const void *, std::unique_ptr<Object>> &liveObjects();
void *newHandle(std::unique_ptr<Object> object);

template <typename Handle>
void publish(Handle *handle, std::unique_ptr<Object> object) {
  *handle = static_cast<Handle>(newHandle(std::move(object)));
}

template <typename Kind>
Kind &lookUp(const void *handle) {
  auto entry = liveObjects().find(handle);
  auto *object = entry == liveObjects().end() ? nullptr : dynamic_cast<Kind *>(entry->second.get());
  if (!object) throw Violation{text("%p is not a live %s", handle, Kind::KIND), ZE_RESULT_ERROR_INVALID_NULL_HANDLE};
  return *object;
}

template <typename Kind>
void destroy(const void *handle) {
  lookUp<Kind>(handle).checkDestroyable();
  liveObjects().erase(handle);
}

}  // namespace standin
