#pragma once
#include "launch.h"
#include "memory.h"

namespace standin {

// All the memory that one launch can reach. It checks each access for bounds, alignment and races.
class KernelMemory {
 public:
  explicit KernelMemory(Launch &launch);

  void *locate(const Thread &thread, u64 address, u32 access, u32 bytes, u32 line);

  void startBlock();
  void passBarrier() { barrierTime = ++clock; }
  void passWarpBarrier(u32 warp) { warpBarrierTimes[warp] = ++clock; }
  void fence() { fencedBlocks.back() = true; }

 private:
  struct Touch {
    u64 time = 0;
    u32 rank = 0;
    bool ordered = false;
  };
  // Two readers are enough: whichever thread writes next, one of them is another thread.
  struct History {
    Touch write, read, otherRead;
  };
  struct Variable {
    const VariableDescription *description = nullptr;
    char *data;
    u32 bytes;
    std::vector<char> storage;
    Shadow<History> history;
  };
  struct Poll {
    u64 address, value;
  };

  char *locateVariable(const Thread &thread, u64 address, u32 space, u32 access, u32 bytes);
  char *locateAllocation(u64 address, u32 access, u32 bytes, u32 line);
  bool races(const Touch &earlier, const Touch &now) const;
  void checkSharedRace(Variable &variable, u32 offset, u32 bytes, u32 access, u32 rank);
  void checkBlockRace(Allocation &allocation, u64 offset, u32 bytes, u32 access);
  void checkProgress(u64 address, const char *data, u32 bytes);

  Context *context;
  std::vector<Variable> variables;
  std::array<Allocation *, 64> recentByLine{};

  u64 clock = 0, barrierTime = 0;
  std::array<u64, MAXIMUM_BLOCK_THREADS / WARP_SIZE> warpBarrierTimes{};

  u32 firstBlockSerial;
  std::vector<bool> fencedBlocks;
  std::array<Poll, 256> recentPolls{};
  u32 fruitlessPolls = 0;
};

}  // namespace standin
