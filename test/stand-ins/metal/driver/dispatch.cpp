#include "dispatch.h"

#include <signal.h>

#include "execution/fault.h"
#include "execution/work-items.h"
#include "poison.h"
#include "settings.h"

namespace standin {
namespace {

// Memory that a kernel was given, and what to call it in a report.
struct Given {
  const Region *region;
  const char *role;
  size_t index;

  Violation outOfBounds(const char *access, const void *address) const {
    return {text("out of bounds: %s at offset %td of %s %zu, which has %zu bytes", access,
                 static_cast<const char *>(address) - region->start, role, index, region->size)};
  }
};

// The driver's lock lets only one group run at a time.
struct {
  Entry entry;
  void *buffers[BUFFER_SLOTS];
  uint32_t group, groupCount, groupSize;
} running;

void runThreads(uint32_t first, uint32_t end) {
  running.entry(running.buffers, running.group, running.groupCount, running.groupSize, first, end);
}

// Returns what the kernel did wrong, or null.
const char *runGroup(const Kernel &kernel) {
  running.entry = kernel.entry;
  for (Region *variable : kernel.groupVariables) poison(variable->start, variable->size);
  // A plain loop still gets one fiber, since the caller's stack may be too small for an unoptimised kernel.
  if (!kernel.isCooperative) return runWorkItems(1, 1, false, [] { runThreads(0, running.groupSize); });
  return runWorkItems(running.groupSize, SIMD_WIDTH, running.group % 2,
                      [] { runThreads(currentWorkItem(), currentWorkItem() + 1); });
}

// Guarded memory for the bytes of `setBytes`, which is reused because mapping it takes longer than most kernels.
const Region &inlineRegion(size_t index, const std::string &bytes) {
  static auto &regions = *new std::map<std::pair<size_t, size_t>, Region>;
  Region &region = regions.try_emplace({index, bytes.size()}, bytes.size(), bytes.size() % 16 ? 8 : 16).first->second;
  bytes.copy(region.start, bytes.size());
  return region;
}

Violation explain(Fault fault, const std::vector<Given> &memory) {
  if (fault.signal == SIGILL || fault.signal == SIGFPE)
    return {"signed overflow, a shift out of range, division by zero, or an index outside an array"};
  for (const Given &given : memory)
    if (given.region->isNear(fault.address)) return given.outOfBounds("an access", fault.address);
  return {text("out of bounds or misaligned: an access at %p, far from every buffer", fault.address)};
}

}  // namespace

void Dispatch::operator()() const try {
  using Clock = std::chrono::steady_clock;
  running = {.group = groupCount / 2, .groupCount = groupCount, .groupSize = groupSize};
  std::vector<Given> memory;
  for (auto &[index, binding] : bindings) {
    const Region &region = binding.buffer ? *binding.buffer->region : inlineRegion(index, binding.bytes);
    running.buffers[index] = region.start + binding.offset;
    memory.push_back({&region, "buffer", index});
  }
  for (size_t index = 0; Region *variable : kernel->groupVariables)
    memory.push_back({variable, "threadgroup variable", index++});

  // In slices, between which the kernel may be optimised.
  const uint64_t step = scramblingStep(groupCount);
  for (uint32_t done = 0; done < groupCount;) {
    const char *mistake = nullptr;
    auto start = Clock::now();
    auto fault = catchFault([&] {
      do {
        running.group = (running.group + step) % groupCount;
        mistake = runGroup(*kernel);
      } while (++done < groupCount && !mistake && Clock::now() - start < std::chrono::milliseconds(5));
    });
    if (mistake) throw Violation{mistake};
    if (fault) throw explain(*fault, memory);
    kernel->addRunningTime(Clock::now() - start);
  }
  for (const Given &given : memory) {
    const char *address = given.region->damagedMargin();
    if (!address) continue;
    // Mended, so that later users of the memory are not blamed.
    given.region->mendMargins();
    throw given.outOfBounds("a write", address);
  }
} catch (const Violation &violation) {
  throw Violation{violation.message + ", in the kernel " + kernel->saveSource()};
}

}  // namespace standin
