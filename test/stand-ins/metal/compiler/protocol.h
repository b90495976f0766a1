// What the driver and the compiler agree on.
//
// The driver sends a path and then MSL. The compiler answers with a build log, which is empty if it has written an ELF
// object to the path. The path's ending holds the options.
#pragma once
#include <cstdint>

namespace standin {

constexpr char OPTIMISED_SUFFIX[] = ".optimised", FLUSHING_SUFFIX[] = ".flushing";

// The object leaves each threadgroup variable undefined, as this prefix and then "BYTES.NUMBER".
constexpr char GROUP_VARIABLE_PREFIX[] = "threadgroup.";

// The object defines `stand_in_interface`, and an Entry called `stand_in_entry`.
struct KernelInterface {
  // One bit for each buffer index.
  uint32_t buffers, writableBuffers;
  // Zero if the kernel does not say.
  uint32_t maxThreads;
  char name[1];
};

// Runs the threads from `first` up to `end` of one group.
using Entry = void (*)(void *const *buffers, uint32_t group, uint32_t groupCount, uint32_t groupSize, uint32_t first,
                       uint32_t end);

}  // namespace standin
