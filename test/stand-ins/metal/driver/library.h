#pragma once
#include "device.h"
#include "kernel.h"
#include "settings.h"

namespace standin {

struct Pipeline : DeviceResource {
  static constexpr auto NAME = "MTLComputePipelineState";
  std::shared_ptr<Kernel> kernel;

  NSUInteger maxThreads() { return kernel->interface.maxThreads ? kernel->interface.maxThreads : MAX_GROUP_SIZE; }
};

}  // namespace standin
