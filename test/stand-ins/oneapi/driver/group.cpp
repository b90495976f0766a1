#include "group.h"

#include <algorithm>

#include "../compiler/protocol.h"
#include "execution/work-items.h"
#include "poison.h"

namespace standin {
namespace {

// The driver's lock lets only one group run at a time.
struct {
  const Grid *grid;
  uint64_t group;
} running;

PoclContext poclContext(uint64_t groupCount, uint64_t groupSize) {
  return {.groupCount = {groupCount, 1, 1}, .groupSize = {groupSize, 1, 1}, .dimensions = 1};
}

uint64_t serve(Request request, uint32_t first, uint32_t second) {
  uint64_t item = currentWorkItem(), size = running.grid->groupSize, width = running.grid->subgroupSize;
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
    case Request::Barrier: waitAtBarrier(); return 0;
    case Request::Shuffle: return shuffle(first, second);
    case Request::ShuffleXor: return shuffle(first, lane ^ second);
  }
  return POISON;
}

void runWorkItem() {
  PoclContext context = poclContext(running.grid->groupCount, 1);
  context.globalOffset[1] = reinterpret_cast<uint64_t>(Service(serve));
  running.grid->function(running.grid->arguments, &context, running.group, 0, 0);
}

}  // namespace

void runPlainGroup(const Grid &grid, uint64_t group) {
  PoclContext context = poclContext(grid.groupCount, grid.groupSize);
  grid.function(grid.arguments, &context, group, 0, 0);
}

const char *runCooperativeGroup(const Grid &grid, uint64_t group) {
  running = {&grid, group};
  return runWorkItems(grid.groupSize, grid.subgroupSize, group % 2, runWorkItem);
}

}  // namespace standin
