// Runs the work-items of one group, each on a stack of its own, so that they can meet at barriers and shuffles.
#pragma once
#include <cstdint>

namespace standin {

// Calls `body` for each of up to 1,024 work-items. Returns what they did wrong, or null.
const char *runWorkItems(uint32_t count, uint32_t subgroupSize, bool backwards, void (*body)());

// These three are for `body`.
uint32_t currentWorkItem();
void waitAtBarrier();
// What `sourceLane` of this subgroup offers, or poison if there is no such lane.
uint32_t shuffle(uint32_t offered, uint32_t sourceLane);

// Coprime with the count, so that stepping by it visits every group once, out of order.
uint64_t scramblingStep(uint64_t groupCount);

}  // namespace standin
