// The driver and its devices, as they describe themselves.
#include "device.h"

#include <algorithm>
#include <cstring>

#include "calls.h"
#include "layers.h"
#include "report.h"
#include "settings.h"

namespace standin {
namespace {

char theDriver;

std::vector<Device> &devices() {
  static auto *devices = new std::vector<Device>(settings().deviceCount);
  return *devices;
}

// The API's way with lists: a count of zero asks how many there are.
template <typename Item, typename Fill>
void enumerate(uint32_t available, uint32_t *count, Item *items, Fill fill) {
  bool asksForCount = *count == 0;
  if (asksForCount || *count > available) *count = available;
  for (uint32_t index = 0; items && !asksForCount && index < *count; index++) fill(items[index], index);
}

}  // namespace

void checkDriver(ze_driver_handle_t handle) {
  if (static_cast<void *>(handle) != &theDriver) throw Violation{text("%p is not a driver", handle)};
}

Device *findDevice(const void *address) {
  for (Device &device : devices())
    if (&device == address) return &device;
  return nullptr;
}

Device &lookUpDevice(ze_device_handle_t handle) {
  if (Device *device = findDevice(handle)) return *device;
  throw Violation{text("%p is not a device", handle)};
}

void onInit(ze_init_flags_t flags) {
  if (devices().empty() || flags == ZE_INIT_FLAG_VPU_ONLY) throw Refusal{ZE_RESULT_ERROR_UNINITIALIZED};
}

void onDriverGet(uint32_t *count, ze_driver_handle_t *drivers) {
  if (devices().empty()) throw Refusal{ZE_RESULT_ERROR_UNINITIALIZED};
  enumerate(1, count, drivers, [](auto &handle, uint32_t) { handle = ze_driver_handle_t(&theDriver); });
}

void onDriverGetApiVersion(ze_driver_handle_t driver, ze_api_version_t *version) {
  checkDriver(driver);
  *version = ze_api_version_t(settings().apiVersion);
}

void onDriverGetProperties(ze_driver_handle_t driver, ze_driver_properties_t *properties) {
  checkDriver(driver);
  // The loader itself asks about extensions here.
  checkStructure(properties, ZE_STRUCTURE_TYPE_DRIVER_PROPERTIES, true);
  properties->uuid = {"stand-in"};
  properties->driverVersion = 0x0103'0001;
}

void onDriverGetExtensionProperties(ze_driver_handle_t driver, uint32_t *count,
                                    ze_driver_extension_properties_t *extensions) {
  checkDriver(driver);
  enumerate(1, count, extensions, [](auto &extension, uint32_t) {
    extension = {ZE_RELAXED_ALLOCATION_LIMITS_EXP_NAME, ZE_RELAXED_ALLOCATION_LIMITS_EXP_VERSION_1_0};
  });
}

void onDeviceGet(ze_driver_handle_t driver, uint32_t *count, ze_device_handle_t *handles) {
  checkDriver(driver);
  watchForRejectedCalls();
  enumerate(devices().size(), count, handles,
            [](auto &handle, uint32_t index) { handle = ze_device_handle_t(&devices()[index]); });
}

void onDeviceGetProperties(ze_device_handle_t device, ze_device_properties_t *properties) {
  uint8_t index = &lookUpDevice(device) - devices().data();
  checkStructure(properties, ZE_STRUCTURE_TYPE_DEVICE_PROPERTIES);
  *properties = {
      .stype = properties->stype,
      .type = ZE_DEVICE_TYPE_GPU,
      .vendorId = 0x8086,
      .deviceId = settings().hasFloat64 ? 0xff64u : 0xff32u,
      .coreClockRate = 1000,
      .maxMemAllocSize = std::min(settings().memoryBytes, MAX_ALLOCATION_BYTES),
      .maxHardwareContexts = 1024,
      .numThreadsPerEU = 8,
      .physicalEUSimdWidth = 8,
      .numEUsPerSubslice = 16,
      .numSubslicesPerSlice = 4,
      .numSlices = 1,
      .timerResolution = 1,
      .uuid = {{0x86, 0x80, settings().hasFloat64, index}},
  };
  std::strcpy(properties->name, "Lanewise oneAPI stand-in");
}

void onDeviceGetComputeProperties(ze_device_handle_t device, ze_device_compute_properties_t *properties) {
  lookUpDevice(device);
  checkStructure(properties, ZE_STRUCTURE_TYPE_DEVICE_COMPUTE_PROPERTIES);
  *properties = {
      .stype = properties->stype,
      .maxTotalGroupSize = MAX_GROUP_SIZE,
      .maxGroupSizeX = MAX_GROUP_SIZE,
      .maxGroupSizeY = 1,
      .maxGroupSizeZ = 1,
      .maxGroupCountX = UINT32_MAX,
      .maxGroupCountY = 1,
      .maxGroupCountZ = 1,
      .maxSharedLocalMemory = MAX_WORKGROUP_BYTES,
      .numSubGroupSizes = uint32_t(settings().subgroupSizes.size()),
  };
  std::ranges::copy(settings().subgroupSizes, properties->subGroupSizes);
}

void onDeviceGetModuleProperties(ze_device_handle_t device, ze_device_module_properties_t *properties) {
  lookUpDevice(device);
  checkStructure(properties, ZE_STRUCTURE_TYPE_DEVICE_MODULE_PROPERTIES);
  constexpr ze_device_fp_flags_t IEEE = ZE_DEVICE_FP_FLAG_DENORM | ZE_DEVICE_FP_FLAG_INF_NAN |
                                        ZE_DEVICE_FP_FLAG_ROUND_TO_NEAREST | ZE_DEVICE_FP_FLAG_ROUND_TO_ZERO |
                                        ZE_DEVICE_FP_FLAG_ROUND_TO_INF | ZE_DEVICE_FP_FLAG_FMA;
  bool hasFloat64 = settings().hasFloat64;
  *properties = {
      .stype = properties->stype,
      .spirvVersionSupported = SPIRV_VERSION,
      .flags = ZE_DEVICE_MODULE_FLAG_FP16 | ZE_DEVICE_MODULE_FLAG_INT64_ATOMICS |
               (hasFloat64 ? uint32_t(ZE_DEVICE_MODULE_FLAG_FP64) : 0),
      .fp16flags = IEEE,
      .fp32flags = IEEE | ZE_DEVICE_FP_FLAG_ROUNDED_DIVIDE_SQRT,
      .fp64flags = hasFloat64 ? IEEE : 0,
      .maxArgumentsSize = MAX_ARGUMENT_BYTES,
  };
}

void onDeviceGetMemoryProperties(ze_device_handle_t device, uint32_t *count, ze_device_memory_properties_t *memories) {
  lookUpDevice(device);
  enumerate(1, count, memories, [](ze_device_memory_properties_t &memory, uint32_t) {
    checkStructure(&memory, ZE_STRUCTURE_TYPE_DEVICE_MEMORY_PROPERTIES);
    memory = {.stype = memory.stype, .maxClockRate = 1000, .maxBusWidth = 64, .totalSize = settings().memoryBytes};
    std::strcpy(memory.name, "DDR");
  });
}

void onDeviceGetCommandQueueGroupProperties(ze_device_handle_t device, uint32_t *count,
                                            ze_command_queue_group_properties_t *groups) {
  lookUpDevice(device);
  enumerate(QUEUE_GROUP_COUNT, count, groups, [](ze_command_queue_group_properties_t &group, uint32_t index) {
    checkStructure(&group, ZE_STRUCTURE_TYPE_COMMAND_QUEUE_GROUP_PROPERTIES);
    group.flags = ZE_COMMAND_QUEUE_GROUP_PROPERTY_FLAG_COPY;
    if (index == COMPUTE_QUEUE_GROUP) group.flags |= ZE_COMMAND_QUEUE_GROUP_PROPERTY_FLAG_COMPUTE;
    group.maxMemoryFillPatternSize = 0;
    group.numQueues = 1;
  });
}

}  // namespace standin
