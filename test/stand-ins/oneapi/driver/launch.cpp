#include <signal.h>

#include <deque>

#include "calls.h"
#include "execution/fault.h"
#include "execution/work-items.h"
#include "kernel.h"
#include "memory.h"
#include "poison.h"
#include "queue.h"
#include "settings.h"

namespace standin {
namespace {

constexpr size_t VARIABLE_ALIGNMENT = 16;

// Memory that a kernel was given, and what to call it in a report.
struct Buffer {
  const Region *region;
  const char *role;
  size_t index;

  Violation outOfBounds(const char *access, const void *address) const {
    return {text("out of bounds: %s at offset %td of %s %zu, which has %zu bytes", access,
                 static_cast<const char *>(address) - region->start, role, index, region->size)};
  }
};

struct Launch {
  const Module *module;
  uint32_t groupSize, groupCount;
  std::vector<uint64_t> values;
  std::vector<Buffer> buffers;

  void operator()() {
    std::deque<Region> variables;
    for (size_t size : module->compiled.workgroupVariableSizes) {
      Region &region = variables.emplace_back(size, VARIABLE_ALIGNMENT);
      values.push_back(uint64_t(region.start));
      buffers.push_back({&region, "Workgroup variable", variables.size() - 1});
    }
    std::vector<void *> arguments;
    for (uint64_t &value : values) arguments.push_back(&value);
    Grid grid{module->function, arguments.data(), groupSize, groupCount, module->subgroupSize()};

    const char *mistake = nullptr;
    uint64_t group = groupCount / 2, step = scramblingStep(groupCount);
    auto fault = catchFault([&] {
      for (uint32_t done = 0; done < groupCount && !mistake; done++) {
        group = (group + step) % groupCount;
        for (Region &variable : variables) poison(variable.start, variable.size);
        if (module->compiled.isCooperative) mistake = runCooperativeGroup(grid, group);
        else runPlainGroup(grid, group);
      }
    });
    if (mistake) throw Violation{text("%s, in group %lu", mistake, group)};
    if (fault) throw explain(*fault, group);
    for (const Buffer &buffer : buffers)
      if (const char *address = buffer.region->damagedMargin()) throw buffer.outOfBounds("a write", address);
  }

  Violation explain(Fault fault, uint64_t group) const {
    if (fault.signal == SIGFPE) return {text("integer division by zero or with overflow, in group %lu", group)};
    if (fault.signal == SIGILL) return {text("reached unreachable code, in group %lu", group)};
    for (const Buffer &buffer : buffers)
      if (buffer.region->isNear(fault.address)) return buffer.outOfBounds("an access", fault.address);
    return {text("out of bounds: an access at %p, far from every argument, in group %lu", fault.address, group)};
  }
};

Allocation &bufferArgument(CommandList &list, const Module &module, size_t index, uint64_t address) {
  Allocation *allocation = findAllocation(list, *list.device, reinterpret_cast<void *>(address), 1);
  if (!allocation) throw Violation{text("argument %zu, %#lx, is not in an allocation", index, address)};
  allocation->checkResident(*list.device);
  if (allocation->region->size > FOUR_GIGABYTES && !module.allowsLargeBuffers)
    throw Violation{text("argument %zu is over 4 GB, and the module was built without the flag for that", index)};
  return *allocation;
}

}  // namespace

void onCommandListAppendLaunchKernel(ze_command_list_handle_t listHandle, ze_kernel_handle_t kernelHandle,
                                     const ze_group_count_t *groups, ze_event_handle_t signal, uint32_t waitCount,
                                     ze_event_handle_t *waits) {
  CommandList &list = lookUp<CommandList>(listHandle);
  Kernel &kernel = lookUp<Kernel>(kernelHandle);
  const Module &module = kernel.module;
  traceValue("name", module.interface.name);
  traceValue("groups", groups->groupCountX);
  traceValue("groupSize", kernel.groupSize);
  checkSameContext(list, kernel);
  if (module.device != list.device) throw Violation{"the module was built for another device"};
  if (!list.computes) throw Violation{"the list's group of queues can only copy"};
  if (!kernel.groupSize) throw Violation{"the group size was never set"};
  if (groups->groupCountX == 0 || groups->groupCountY != 1 || groups->groupCountZ != 1)
    throw Violation{text("%u by %u by %u groups is outside the device's limits", groups->groupCountX,
                         groups->groupCountY, groups->groupCountZ)};

  Command command{.name = "kernel " + module.interface.name, .uses = {&kernel}};
  Launch launch{&module, kernel.groupSize, groups->groupCountX};
  for (size_t index = 0; index < kernel.arguments.size(); index++) {
    if (!kernel.arguments[index]) throw Violation{text("argument %zu was never set", index)};
    uint64_t value = launch.values.emplace_back(*kernel.arguments[index]);
    if (!module.interface.parameters[index].isPointer || !value) continue;
    Allocation &allocation = bufferArgument(list, module, index, value);
    command.uses.push_back(&allocation);
    launch.buffers.push_back({allocation.region.get(), "argument", index});
    if (!allocation.owner) command.hostWrites.emplace_back(allocation.region->start, allocation.region->size);
  }
  command.run = std::move(launch);
  list.append(std::move(command), signal, waitCount, waits);
}

}  // namespace standin
