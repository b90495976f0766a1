#include "kernel.h"

#include <cstring>

#include "calls.h"
#include "settings.h"

namespace standin {

void onKernelCreate(ze_module_handle_t moduleHandle, const ze_kernel_desc_t *description, ze_kernel_handle_t *handle) {
  checkStructure(description, ZE_STRUCTURE_TYPE_KERNEL_DESC);
  Module &module = lookUp<Module>(moduleHandle);
  traceValue("name", description->pKernelName);
  if (module.interface.name != description->pKernelName) throw Refusal{ZE_RESULT_ERROR_INVALID_KERNEL_NAME};
  publish(handle, std::make_unique<Kernel>(module));
}

void onKernelDestroy(ze_kernel_handle_t handle) { destroy<Kernel>(handle); }

void onKernelSetGroupSize(ze_kernel_handle_t handle, uint32_t x, uint32_t y, uint32_t z) {
  constexpr ze_result_t INVALID = ZE_RESULT_ERROR_INVALID_GROUP_SIZE_DIMENSION;
  Kernel &kernel = lookUp<Kernel>(handle);
  uint32_t required = kernel.module.interface.groupSize;
  if (x == 0 || x > MAX_GROUP_SIZE || y != 1 || z != 1)
    throw Violation{text("a group of %u by %u by %u is outside the device's limits", x, y, z), INVALID};
  if (required && x != required)
    throw Violation{text("the module requires groups of %u, not %u", required, x), INVALID};
  kernel.groupSize = x;
}

void onKernelSetArgumentValue(ze_kernel_handle_t handle, uint32_t index, size_t bytes, const void *value) {
  Kernel &kernel = lookUp<Kernel>(handle);
  if (index >= kernel.arguments.size())
    throw Violation{text("there is no argument %u", index), ZE_RESULT_ERROR_INVALID_KERNEL_ARGUMENT_INDEX};
  Parameter parameter = kernel.module.interface.parameters[index];
  if (bytes != parameter.bytes)
    throw Violation{text("argument %u has %zu bytes, not %zu", index, parameter.bytes, bytes),
                    ZE_RESULT_ERROR_INVALID_KERNEL_ARGUMENT_SIZE};
  if (!value && !parameter.isPointer) throw Violation{text("argument %u has no value", index)};
  uint64_t word = 0;
  if (value) std::memcpy(&word, value, bytes);
  kernel.arguments[index] = word;
}

void onKernelGetProperties(ze_kernel_handle_t handle, ze_kernel_properties_t *properties) {
  checkStructure(properties, ZE_STRUCTURE_TYPE_KERNEL_PROPERTIES);
  const Module &module = lookUp<Kernel>(handle).module;
  uint32_t groupSize = module.interface.groupSize;
  *properties = {
      .stype = properties->stype,
      .numKernelArgs = uint32_t(module.interface.parameters.size()),
      .requiredGroupSizeX = groupSize,
      .requiredGroupSizeY = groupSize != 0,
      .requiredGroupSizeZ = groupSize != 0,
      .requiredSubgroupSize = module.interface.subgroupSize,
      .maxSubgroupSize = module.subgroupSize(),
      .maxNumSubgroups = MAX_GROUP_SIZE / module.subgroupSize(),
      .localMemSize = uint32_t(module.workgroupBytes()),
  };
}

}  // namespace standin
