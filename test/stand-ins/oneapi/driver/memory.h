#pragma once
#include "device.h"
#include "execution/region.h"
#include "object.h"

namespace standin {

struct Allocation : Object {
  std::unique_ptr<Region> region;
  // Null for host memory.
  Device *owner;
  std::set<Device *> residentOn;

  Allocation(Context &context, Device *owner)
      : Object(owner ? "device allocation" : "host allocation", &context), owner(owner) {}
  void checkResident(Device &device) const;
};

// The allocation that holds a range which `user` wants on `device`, or null if it is ordinary host memory.
Allocation *findAllocation(Object &user, Device &device, const void *address, size_t bytes);

}  // namespace standin
