#include "memory.h"

#include <deque>

#include "calls.h"
#include "settings.h"

namespace standin {
namespace {

constexpr size_t LEAST_ALIGNMENT = 16, QUARANTINE_LENGTH = 256;

// Both by address.
auto &allocations = *new std::map<const char *, std::unique_ptr<Allocation>>;
auto &freedSizes = *new std::map<const char *, size_t>;

// Freed host memory stays readable for a while, as poison, so that a stale view gives wrong answers and not a crash.
auto &quarantine = *new std::deque<std::unique_ptr<Region>>;

template <typename Map>
auto lastAtOrBefore(Map &map, const char *address) {
  auto after = map.upper_bound(address);
  return after == map.begin() ? nullptr : &*--after;
}

bool relaxesLimits(const void *extension) {
  if (!extension) return false;
  auto *limits = static_cast<const ze_relaxed_allocation_limits_exp_desc_t *>(extension);
  checkStructure(limits, ZE_STRUCTURE_TYPE_RELAXED_ALLOCATION_LIMITS_EXP_DESC);
  return limits->flags & ZE_RELAXED_ALLOCATION_LIMITS_EXP_FLAG_MAX_SIZE;
}

void *allocate(Context &context, Device *owner, const void *extension, size_t bytes, size_t alignment) {
  traceValue("bytes", bytes);
  if (!relaxesLimits(extension) && bytes > MAX_ALLOCATION_BYTES)
    throw Violation{text("%zu bytes is over maxMemAllocSize, and there is no relaxed-limits descriptor", bytes),
                    ZE_RESULT_ERROR_UNSUPPORTED_SIZE};
  if (owner && bytes > settings().memoryBytes - owner->allocatedBytes)
    throw Refusal{ZE_RESULT_ERROR_OUT_OF_DEVICE_MEMORY};
  if (!owner && bytes > 16 * FOUR_GIGABYTES) throw Refusal{ZE_RESULT_ERROR_OUT_OF_HOST_MEMORY};
  auto allocation = std::make_unique<Allocation>(context, owner);
  allocation->region = std::make_unique<Region>(bytes, std::max(alignment, LEAST_ALIGNMENT));
  if (owner) owner->allocatedBytes += bytes;
  char *start = allocation->region->start;
  allocations[start] = std::move(allocation);
  return start;
}

}  // namespace

void Allocation::checkResident(Device &device) const {
  if (!residentOn.contains(&device))
    throw Violation{text("the %s at %p was never made resident on this device", kind, region->start)};
}

Allocation *findAllocation(Object &user, Device &device, const void *pointer, size_t bytes) {
  auto *address = static_cast<const char *>(pointer);
  if (auto *freed = lastAtOrBefore(freedSizes, address); freed && address < freed->first + freed->second)
    throw Violation{text("use after free of the allocation at %p", freed->first)};
  auto *entry = lastAtOrBefore(allocations, address);
  if (!entry || !entry->second->region->isNear(address)) return nullptr;
  Allocation &allocation = *entry->second;
  size_t offset = address - entry->first, size = allocation.region->size;
  if (offset >= size || bytes > size - offset)
    throw Violation{
        text("out of bounds: %zu bytes at offset %zu of a %s of %zu", bytes, offset, allocation.kind, size)};
  checkSameContext(user, allocation);
  if (allocation.owner && allocation.owner != &device) throw Violation{"the memory belongs to another device"};
  return &allocation;
}

void onMemAllocDevice(ze_context_handle_t context, const ze_device_mem_alloc_desc_t *description, size_t bytes,
                      size_t alignment, ze_device_handle_t device, void **address) {
  checkStructure(description, ZE_STRUCTURE_TYPE_DEVICE_MEM_ALLOC_DESC, true);
  if (description->ordinal != 0) throw Violation{"the device has only one memory, of ordinal 0"};
  *address = allocate(lookUp<Context>(context), &lookUpDevice(device), description->pNext, bytes, alignment);
}

void onMemAllocHost(ze_context_handle_t context, const ze_host_mem_alloc_desc_t *description, size_t bytes,
                    size_t alignment, void **address) {
  checkStructure(description, ZE_STRUCTURE_TYPE_HOST_MEM_ALLOC_DESC, true);
  *address = allocate(lookUp<Context>(context), nullptr, description->pNext, bytes, alignment);
}

void onMemFree(ze_context_handle_t context, void *address) {
  auto *start = static_cast<const char *>(address);
  if (freedSizes.contains(start)) throw Violation{text("%p was already freed", address)};
  if (!allocations.contains(start)) throw Violation{text("%p is not the start of an allocation", address)};
  Allocation &allocation = *allocations[start];
  checkSameContext(lookUp<Context>(context), allocation);
  allocation.checkDestroyable();
  size_t bytes = freedSizes[start] = allocation.region->size;
  traceValue("bytes", bytes);
  if (allocation.owner) {
    allocation.owner->allocatedBytes -= bytes;
  } else {
    allocation.region->poisonAll();
    quarantine.push_back(std::move(allocation.region));
    if (quarantine.size() > QUARANTINE_LENGTH) quarantine.pop_front();
  }
  allocations.erase(start);
}

void onContextMakeMemoryResident(ze_context_handle_t context, ze_device_handle_t handle, void *address, size_t bytes) {
  Device &device = lookUpDevice(handle);
  Allocation *allocation = findAllocation(lookUp<Context>(context), device, address, bytes);
  if (!allocation) throw Violation{text("%p is not in an allocation", address)};
  if (bytes != allocation->region->size) throw Violation{"only a part of the allocation is made resident"};
  allocation->residentOn.insert(&device);
}

}  // namespace standin
