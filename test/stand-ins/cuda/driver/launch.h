#pragma once
#include <array>

#include "module.h"

namespace standin {

// A checked request to run a kernel, with its own copy of the arguments.
struct Launch {
  const Function *function;
  std::array<u32, 3> grid, block;
  u32 dynamicSharedBytes;
  std::vector<std::vector<char>> arguments;

  u64 blockCount() const { return u64(grid[0]) * grid[1] * grid[2]; }
  u32 threadsPerBlock() const { return block[0] * block[1] * block[2]; }
};

// Runs every thread to its end, or throws a Violation.
void execute(Launch &launch);

// Where a thread is, for messages.
std::string whereIs(const Thread &thread, u32 line);

}  // namespace standin
