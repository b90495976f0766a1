// Objects and their reference counts.
#pragma once
#include <objc/runtime.h>

#include <memory>

#include "report.h"

namespace standin {

// What an Objective-C object stands for. Metal's own references to it are shared pointers, and the program's are
// counted apart from them, so that one cannot hide a mistake in the other.
struct Resource : std::enable_shared_from_this<Resource> {
  virtual ~Resource() = default;
  // Called when the program's last reference goes.
  virtual void abandon() {}
  // The device that it was made from, if any.
  const Resource *device = nullptr;
};

// A new object with one reference, which is the caller's.
id own(std::shared_ptr<Resource> resource, Class type);
// Hands one of the caller's references to this thread's pool.
id autorelease(id object);
void retain(id object);
void release(id object);

void *pushPool();
void popPool(void *pool);

// Throws unless the object is one that the program may still use.
Resource &liveResource(id object);

// Reports the objects that the program still owns and that were made from the device or for it.
void reportLeaks(const Resource *device);

template <typename T>
id own(std::shared_ptr<T> resource) {
  return own(std::move(resource), objc_getClass(T::NAME));
}

template <typename T>
std::shared_ptr<T> as(id object) {
  require(object, "nil in place of an object of type %s", T::NAME);
  auto resource = std::dynamic_pointer_cast<T>(liveResource(object).shared_from_this());
  require(resource != nullptr, "an object of type %s in place of %s", object_getClassName(object), T::NAME);
  return resource;
}

}  // namespace standin
