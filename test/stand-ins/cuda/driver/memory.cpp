#include "memory.h"

#include <algorithm>
#include <cstdlib>
#include <deque>

#include "poison.h"

namespace standin {
namespace {

constexpr uint64_t GAP_BYTES = 1ull << 28;
constexpr size_t PROMISED_ALIGNMENT = 256, PAGE_BYTES = 4096, QUARANTINE_BYTES = 64 << 20;

auto &liveAllocations = *new std::map<uint64_t, Allocation *>;
auto &freedSizes = *new std::map<uint64_t, size_t>;

uint64_t reserveDeviceAddress(size_t bytes) {
  static uint64_t next = FIRST_DEVICE_ADDRESS;
  uint64_t address = next + PROMISED_ALIGNMENT;
  next += (bytes / GAP_BYTES + 2) * GAP_BYTES;
  return address;
}

// The host may still have a view of freed pinned memory. For a while it sees poison, and not its old data.
void quarantine(char *storage, size_t bytes) {
  static auto &held = *new std::deque<std::pair<char *, size_t>>;
  static size_t heldBytes = 0;
  for (; heldBytes > QUARANTINE_BYTES; held.pop_front()) {
    std::free(held.front().first);
    heldBytes -= held.front().second;
  }
  poison(storage, bytes);
  held.emplace_back(storage, bytes);
  heldBytes += bytes;
}

template <class Map>
typename Map::value_type *entryAtOrBelow(Map &map, uint64_t address) {
  auto above = map.upper_bound(address);
  return above == map.begin() ? nullptr : &*--above;
}

std::string explainMiss(uint64_t address) {
  auto *freed = entryAtOrBelow(freedSizes, address);
  if (freed && address - freed->first < freed->second) return "is in freed memory";
  auto *nearby = entryAtOrBelow(liveAllocations, address + PAGE_BYTES);
  if (!nearby || int64_t(address - nearby->first) > int64_t(nearby->second->bytes + GAP_BYTES))
    return "is in no allocation";
  return text("is out of bounds, at offset %ld of ", int64_t(address - nearby->first)) + nearby->second->describe();
}

void freeAllocation(uint64_t address, Allocation::Kind kind) {
  currentContext();
  Allocation &allocation = requireRange(address, 1, CUDA_ERROR_INVALID_VALUE, "the pointer");
  require(allocation.address == address, "the pointer is not the start of its allocation");
  require(allocation.kind == kind, "device and pinned memory are freed by different calls");
  if (kind == Allocation::DEVICE) requireCurrent(allocation);
  destroy(allocation);
}

}  // namespace

Allocation::Allocation(Kind kind, size_t bytes) : kind(kind), bytes(bytes) {
  address = kind == DEVICE ? reserveDeviceAddress(bytes) : reinterpret_cast<uint64_t>(materialise());
  liveAllocations[address] = this;
}

Allocation::~Allocation() {
  liveAllocations.erase(address);
  if (kind == PINNED) {
    quarantine(storage, bytes);
    return;
  }
  freedSizes[address] = bytes;
  context->allocatedBytes -= bytes;
  std::free(storage);
}

// Device memory gets its storage on first use, so that a test can exhaust the device without exhausting the host.
char *Allocation::materialise() {
  void *memory;
  if (posix_memalign(&memory, kind == PINNED ? PAGE_BYTES : PROMISED_ALIGNMENT, bytes)) {
    if (kind == PINNED) throw Refusal{CUDA_ERROR_OUT_OF_MEMORY};
    throw Violation{CUDA_ERROR_OUT_OF_MEMORY, "the host has no room for " + describe()};
  }
  poison(memory, bytes);
  return storage = static_cast<char *>(memory);
}

std::string Allocation::describe() const {
  return text("%zu bytes of %s memory at %#lx", bytes, kind == DEVICE ? "device" : "pinned", address);
}

Allocation *findAllocation(uint64_t address) {
  auto *entry = entryAtOrBelow(liveAllocations, address);
  return entry && entry->second->holds(address, 0) ? entry->second : nullptr;
}

Allocation &requireRange(uint64_t address, size_t bytes, CUresult result, const char *role) {
  Allocation *allocation = findAllocation(address);
  if (allocation && allocation->holds(address, bytes)) return *allocation;
  throw Violation{result, text("%s (%zu bytes at %#lx) ", role, bytes, address) + explainMiss(address)};
}

}  // namespace standin

using namespace standin;

CUresult cuMemAlloc(CUdeviceptr *result, size_t bytes) {
  return call(__func__, text("bytes=%zu", bytes), [&] {
    Context &context = currentContext();
    require(bytes > 0, "cannot allocate zero bytes");
    if (bytes > settings().memoryBytes - context.allocatedBytes) throw Refusal{CUDA_ERROR_OUT_OF_MEMORY};
    context.allocatedBytes += bytes;
    *result = create<Allocation>(Allocation::DEVICE, bytes).address;
  });
}

CUresult cuMemFree(CUdeviceptr address) {
  return call(__func__, text("address=%#llx", address), [&] { freeAllocation(address, Allocation::DEVICE); });
}

CUresult cuMemGetInfo(size_t *freeBytes, size_t *totalBytes) {
  return call(__func__, "", [&] {
    *freeBytes = settings().memoryBytes - currentContext().allocatedBytes;
    *totalBytes = settings().memoryBytes;
  });
}

CUresult cuMemHostAlloc(void **result, size_t bytes, unsigned flags) {
  return call(__func__, text("bytes=%zu flags=%u", bytes, flags), [&] {
    constexpr unsigned KNOWN = CU_MEMHOSTALLOC_PORTABLE | CU_MEMHOSTALLOC_DEVICEMAP | CU_MEMHOSTALLOC_WRITECOMBINED;
    require(!(flags & ~KNOWN), "unknown flags");
    require(bytes > 0, "cannot allocate zero bytes");
    *result = reinterpret_cast<void *>(create<Allocation>(Allocation::PINNED, bytes).address);
  });
}

CUresult cuMemFreeHost(void *pointer) {
  return call(__func__, text("address=%p", pointer),
              [&] { freeAllocation(reinterpret_cast<uint64_t>(pointer), Allocation::PINNED); });
}
