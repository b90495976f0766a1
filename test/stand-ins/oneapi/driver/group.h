// Runs one group of a kernel.
#pragma once
#include <cstdint>

namespace standin {

// The layout that PoCL 7.1's generated code reads.
struct PoclContext {
  uint64_t groupCount[3], globalOffset[3], groupSize[3];
  void *printBuffer, *printPosition;
  uint32_t printCapacity;
  void *globalVariables;
  uint32_t dimensions, failed;
};

using GroupFunction = void (*)(void **arguments, PoclContext *, uint64_t x, uint64_t y, uint64_t z);

struct Grid {
  GroupFunction function;
  // The address of each argument's value.
  void **arguments;
  uint32_t groupSize, groupCount, subgroupSize;
};

void runPlainGroup(const Grid &grid, uint64_t group);

// Returns what the kernel did wrong, or null.
const char *runCooperativeGroup(const Grid &grid, uint64_t group);

}  // namespace standin
