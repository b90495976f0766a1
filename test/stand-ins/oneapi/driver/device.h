#pragma once
#include <level_zero/ze_api.h>

namespace standin {

struct Device {
  size_t allocatedBytes = 0;
};

void checkDriver(ze_driver_handle_t handle);
// Null if the address is no device's handle.
Device *findDevice(const void *address);
Device &lookUpDevice(ze_device_handle_t handle);

// The first group of queues computes and copies, and the second only copies.
constexpr uint32_t COMPUTE_QUEUE_GROUP = 0, QUEUE_GROUP_COUNT = 2;

}  // namespace standin
