#include "group.h"

#include <algorithm>
#include <span>

#include "../compiler/protocol.h"
#include "fiber.h"
#include "poison.h"
#include "settings.h"

namespace standin {
namespace {

struct WorkItem {
  enum class State { AtShuffle, AtBarrier, Finished } state;
  Fiber fiber;
  uint32_t offered, sourceLane, received;
};
using ItemState = WorkItem::State;

// The driver's lock lets only one group run at a time.
WorkItem workItems[MAX_GROUP_SIZE];
struct {
  const Grid *grid;
  uint64_t group;
  uint32_t item;
} running;

PoclContext poclContext(uint64_t groupCount, uint64_t groupSize) {
  return {.groupCount = {groupCount, 1, 1}, .groupSize = {groupSize, 1, 1}, .dimensions = 1};
}

uint32_t waitAt(ItemState state, uint32_t offered = 0, uint32_t sourceLane = 0) {
  WorkItem &item = workItems[running.item];
  item.state = state;
  item.offered = offered;
  item.sourceLane = sourceLane;
  item.fiber.suspend();
  return item.received;
}

uint64_t serve(Request request, uint32_t first, uint32_t second) {
  uint64_t item = running.item, size = running.grid->groupSize, width = running.grid->subgroupSize;
  uint64_t lane = item & (width - 1);
  bool alongX = first == 0;
  switch (request) {
    case Request::GlobalId: return alongX ? running.group * size + item : 0;
    case Request::GlobalSize: return alongX ? running.grid->groupCount * size : 1;
    case Request::GlobalOffset: return 0;
    case Request::LocalId: return alongX ? item : 0;
    case Request::LocalSize: return alongX ? size : 1;
    case Request::SubgroupId: return item / width;
    case Request::SubgroupLocalId: return lane;
    case Request::SubgroupSize: return std::min(width, size - (item - lane));
    case Request::MaxSubgroupSize: return width;
    case Request::SubgroupCount: return (size + width - 1) / width;
    case Request::Barrier: return waitAt(ItemState::AtBarrier);
    case Request::Shuffle: return waitAt(ItemState::AtShuffle, first, second);
    case Request::ShuffleXor: return waitAt(ItemState::AtShuffle, first, lane ^ second);
  }
  return POISON;
}

void runWorkItem() {
  PoclContext context = poclContext(running.grid->groupCount, 1);
  context.globalOffset[1] = reinterpret_cast<uint64_t>(Service(serve));
  running.grid->function(running.grid->arguments, &context, running.group, 0, 0);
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
      running.item = &item - workItems;
      item.fiber.resume();
    }
    size_t shuffling = countIn(lanes, ItemState::AtShuffle);
    if (shuffling < lanes.size()) return shuffling == 0;
    for (WorkItem &item : lanes)
      item.received = item.sourceLane < lanes.size() ? lanes[item.sourceLane].offered : uint32_t(POISON);
  }
}

}  // namespace

void runPlainGroup(const Grid &grid, uint64_t group) {
  PoclContext context = poclContext(grid.groupCount, grid.groupSize);
  grid.function(grid.arguments, &context, group, 0, 0);
}

const char *runCooperativeGroup(const Grid &grid, uint64_t group) {
  running = {&grid, group};
  std::span items(workItems, grid.groupSize);
  for (WorkItem &item : items) item.fiber.start(runWorkItem);
  size_t width = grid.subgroupSize, subgroupCount = (items.size() + width - 1) / width;
  // Changing direction makes a missing barrier give a wrong answer, whichever way the data flows.
  for (bool backwards = group % 2;; backwards = !backwards) {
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

}  // namespace standin
