#pragma once
#include "classes.h"

namespace standin {

// Metal gives every caller the same device. Here each gets its own, so that one thread's leaks can be judged while
// other threads go on.
struct Device : Resource {
  static constexpr auto NAME = "MTLDevice";
  size_t unfinishedCount = 0;

  void abandon() override;

  // Each is beside the class that it makes.
  id newCommandQueue();
  id newBuffer(NSUInteger length, NSUInteger options);
  id newLibrary(id source, id options, id *error);
  id newPipeline(id function, id *error);
};

// A resource that is made from a device, and keeps it.
struct DeviceResource : Resource {
  std::shared_ptr<Device> owner;

  void belongTo(const Resource &parent);
  void checkSameDevice(const Resource &other) const { require(other.device == device, "an object of another device"); }
};

template <typename T>
std::shared_ptr<T> makeFrom(const Resource &parent) {
  auto resource = std::make_shared<T>();
  resource->belongTo(parent);
  return resource;
}

}  // namespace standin
