#include "work-items.h"

#include <algorithm>
#include <numeric>
#include <span>

#include "fiber.h"
#include "poison.h"

namespace standin {
namespace {

struct WorkItem {
  enum class State { AtShuffle, AtBarrier, Finished } state;
  Fiber fiber;
  uint32_t offered, sourceLane, received;
};
using ItemState = WorkItem::State;

// The driver's lock lets only one group run at a time.
WorkItem workItems[1024];
uint32_t runningItem;
void (*runningBody)();

uint32_t waitAt(ItemState state, uint32_t offered = 0, uint32_t sourceLane = 0) {
  WorkItem &item = workItems[runningItem];
  item.state = state;
  item.offered = offered;
  item.sourceLane = sourceLane;
  item.fiber.suspend();
  return item.received;
}

void runToEnd() {
  runningBody();
  waitAt(ItemState::Finished);
}

size_t countIn(std::span<WorkItem> items, ItemState state) {
  return std::ranges::count(items, state, &WorkItem::state);
}

// Takes a subgroup through its shuffles to the next barrier or the end. False if some lanes miss a shuffle.
bool advanceSubgroup(std::span<WorkItem> lanes, bool backwards) {
  while (true) {
    for (size_t turn = 0; turn < lanes.size(); turn++) {
      WorkItem &item = lanes[backwards ? lanes.size() - 1 - turn : turn];
      runningItem = &item - workItems;
      item.fiber.resume();
    }
    size_t shuffling = countIn(lanes, ItemState::AtShuffle);
    if (shuffling < lanes.size()) return shuffling == 0;
    for (WorkItem &item : lanes)
      item.received = item.sourceLane < lanes.size() ? lanes[item.sourceLane].offered : uint32_t(POISON);
  }
}

}  // namespace

const char *runWorkItems(uint32_t count, uint32_t subgroupSize, bool backwards, void (*body)()) {
  runningBody = body;
  std::span items(workItems, count);
  for (WorkItem &item : items) item.fiber.start(runToEnd);
  size_t width = subgroupSize, subgroupCount = (items.size() + width - 1) / width;
  // Changing direction makes a missing barrier give a wrong answer, whichever way the data flows.
  for (;; backwards = !backwards) {
    for (size_t turn = 0; turn < subgroupCount; turn++) {
      size_t first = width * (backwards ? subgroupCount - 1 - turn : turn);
      if (!advanceSubgroup(items.subspan(first, std::min(width, items.size() - first)), backwards))
        return "only a part of a subgroup reached a shuffle";
    }
    size_t finished = countIn(items, ItemState::Finished);
    if (finished == items.size()) return nullptr;
    if (finished) return "only a part of the group reached a barrier";
  }
}

uint32_t currentWorkItem() { return runningItem; }

void waitAtBarrier() { waitAt(ItemState::AtBarrier); }

uint32_t shuffle(uint32_t offered, uint32_t sourceLane) { return waitAt(ItemState::AtShuffle, offered, sourceLane); }

uint64_t scramblingStep(uint64_t groupCount) {
  uint64_t step = groupCount * 5 / 8 + 1;
  while (std::gcd(step, groupCount) != 1) step++;
  return step;
}

}  // namespace standin
