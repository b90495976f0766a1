// What the driver and the compiler agree on.
#pragma once
#include <cstdint>

#include "execution/messages.h"

namespace standin {

// The driver sends a path and then a SPIR-V module. The compiler answers with a build log, which is empty if it has
// written PATH.so and PATH.layout. The second holds numbers: 1 for a cooperative kernel or else 0, and then the size of
// each Workgroup variable.

// A cooperative kernel is one with barriers or subgroups. PoCL runs it as groups of one work-item, and it asks the
// driver for whatever involves the real group, through a Service passed as the second dimension's global offset.
enum class Request : uint32_t {
  GlobalId,
  GlobalSize,
  GlobalOffset,
  LocalId,
  LocalSize,
  SubgroupId,
  SubgroupLocalId,
  SubgroupSize,
  MaxSubgroupSize,
  SubgroupCount,
  Barrier,
  Shuffle,
  ShuffleXor,
};
using Service = uint64_t (*)(Request request, uint32_t first, uint32_t second);

}  // namespace standin
