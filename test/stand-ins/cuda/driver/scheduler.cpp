// Runs a launch on one host thread: a block at a time, and each thread until it must wait for others.
#include <algorithm>
#include <numeric>

#include "kernel-memory.h"
#include "poison.h"

namespace standin {
namespace {

[[noreturn]] void failAt(const Thread &thread, const std::string &message) {
  throw Violation{CUDA_ERROR_LAUNCH_FAILED, message + whereIs(thread, thread.line)};
}

std::string whatBecameOf(const Thread &thread) {
  if (thread.stop == STOP_EXIT) return text("thread %u has exited", thread.rank);
  return text("thread %u waits at line %u", thread.rank, thread.line);
}

bool waitsForWarp(const Thread &thread) { return thread.stop >= STOP_WARP_BARRIER; }

template <class Visitor>
void forEachLane(u32 members, Visitor visitor) {
  for (; members; members &= members - 1) visitor(u32(__builtin_ctz(members)));
}

// `bounds` holds the last lane to read from, and above it a mask of the lane bits that name a segment of the warp.
void receiveShuffle(Thread *warp, int lane) {
  Thread &thread = warp[lane];
  int selector = thread.selector & 31, segmentMask = thread.bounds >> 8 & 31;
  int first = lane & segmentMask, limit = first | (thread.bounds & 31 & ~segmentMask);
  int source = thread.stop == STOP_SHUFFLE_UP     ? lane - selector
               : thread.stop == STOP_SHUFFLE_DOWN ? lane + selector
               : thread.stop == STOP_SHUFFLE_BFLY ? lane ^ selector
                                                  : first | (selector & ~segmentMask);
  thread.inRange = thread.stop == STOP_SHUFFLE_UP ? source >= limit : source <= limit;
  if (!thread.inRange) source = lane;
  thread.received = thread.members >> source & 1 ? warp[source].offered : u32(POISON);
}

class BlockRunner {
 public:
  explicit BlockRunner(Launch &launch)
      : kernel(*launch.function->kernel), memory(launch), threads(launch.threadsPerBlock()) {
    std::copy(launch.block.begin(), launch.block.end(), block.size);
    std::copy(launch.grid.begin(), launch.grid.end(), block.grid);
    block.threads = threads.size();
    block.memory = &memory;
    for (u32 rank = 0; rank < threads.size(); rank++) {
      threads[rank].block = &block;
      threads[rank].rank = rank;
      unflatten(rank, block.size, threads[rank].index);
    }
  }

  void run(u64 blockNumber, bool backwards) {
    unflatten(blockNumber, block.grid, block.index);
    memory.startBlock();
    for (Thread &thread : threads) {
      thread.stop = STOP_NONE;
      thread.resume = 0;
    }
    u32 warps = (block.threads + WARP_SIZE - 1) / WARP_SIZE;
    do {
      for (u32 step = 0; step < warps; step++) runWarp(backwards ? warps - 1 - step : step, backwards);
    } while (passBarrier());
  }

 private:
  static void unflatten(u64 number, const u32 *size, u32 *index) {
    for (int axis = 0; axis < 3; number /= size[axis++]) index[axis] = number % size[axis];
  }

  // Until each of the warp's threads has exited or reached a barrier for the whole block.
  void runWarp(u32 warpIndex, bool backwards) {
    Thread *warp = &threads[warpIndex * WARP_SIZE];
    u32 lanes = std::min(WARP_SIZE, block.threads - warpIndex * WARP_SIZE);
    for (bool released = true; released;) {
      for (u32 step = 0; step < lanes; step++) advance(warp[backwards ? lanes - 1 - step : step]);
      // As on an H100, a mask may name the lanes that a block's last warp lacks. Reading from one is still a fault.
      for (u32 lane = 0; lane < lanes && lanes < WARP_SIZE; lane++) warp[lane].members &= (1u << lanes) - 1;
      released = false;
      for (u32 lane = 0; lane < lanes; lane++) {
        if (!waitsForWarp(warp[lane]) || absentMember(warp, lane) >= 0) continue;
        exchange(warp, warp[lane].stop, warp[lane].members);
        released = true;
      }
    }
    for (u32 lane = 0; lane < lanes; lane++) {
      if (!waitsForWarp(warp[lane])) continue;
      std::string reason = whatBecameOf(warp[absentMember(warp, lane)]);
      failAt(warp[lane], "not all the named threads reach a shuffle, vote or warp barrier: " + reason);
    }
  }

  void advance(Thread &thread) {
    if (thread.stop != STOP_NONE) return;
    if (thread.resume == 0) thread.registers = takeFrame();
    thread.stop = kernel.run(&thread);
    if (thread.stop == STOP_EXIT) spareFrames.push_back(thread.registers);
    if (thread.stop == STOP_TRAP) failAt(thread, "the kernel trapped");
  }

  // Frames are recycled, so a kernel that never waits has only one, which stays in the processor's cache.
  Register *takeFrame() {
    if (spareFrames.empty()) return frames.emplace_back(kernel.registerCount, POISON).data();
    Register *frame = spareFrames.back();
    spareFrames.pop_back();
    return frame;
  }

  // A lane that this one names but that is not waiting with it, or -1.
  static int absentMember(const Thread *warp, u32 lane) {
    const Thread &thread = warp[lane];
    if (!(thread.members >> lane & 1)) failAt(thread, "a thread is not in its own member mask");
    int absent = -1;
    forEachLane(thread.members, [&](u32 other) {
      if (warp[other].stop != thread.stop || warp[other].members != thread.members) absent = other;
    });
    return absent;
  }

  void exchange(Thread *warp, Stop kind, u32 members) {
    if (kind == STOP_WARP_BARRIER) {
      memory.passWarpBarrier(warp->rank / WARP_SIZE);
    } else if (kind == STOP_VOTE) {
      u32 ballot = 0;
      forEachLane(members, [&](u32 lane) { ballot |= warp[lane].offered << lane; });
      forEachLane(members, [&](u32 lane) { warp[lane].received = ballot; });
    } else {
      forEachLane(members, [&](u32 lane) { receiveShuffle(warp, lane); });
    }
    forEachLane(members, [&](u32 lane) { warp[lane].stop = STOP_NONE; });
  }

  // False once the block has finished.
  bool passBarrier() {
    auto waiting =
        std::find_if(threads.begin(), threads.end(), [](Thread &thread) { return thread.stop == STOP_BARRIER; });
    if (waiting == threads.end()) return false;
    u32 votes = 0;
    for (const Thread &thread : threads) {
      if (thread.stop != STOP_BARRIER || thread.resume != waiting->resume) {
        failAt(*waiting, "not all threads reach a barrier: " + whatBecameOf(thread));
      }
      votes += thread.offered;
    }
    for (Thread &thread : threads) {
      thread.received = votes;
      thread.stop = STOP_NONE;
    }
    memory.passBarrier();
    return true;
  }

  const KernelDescription &kernel;
  KernelMemory memory;
  Block block{};
  std::vector<Thread> threads;
  std::vector<std::vector<Register>> frames;
  std::vector<Register *> spareFrames;
};

}  // namespace

std::string whereIs(const Thread &thread, u32 line) {
  const u32 *index = thread.index, *block = thread.block->index;
  return text("; thread (%u,%u,%u) of block (%u,%u,%u), line %u", index[0], index[1], index[2], block[0], block[1],
              block[2], line);
}

// The order is scrambled, so that code which counts on one goes wrong, but the same on every run.
void execute(Launch &launch) {
  BlockRunner runner(launch);
  u64 count = launch.blockCount(), stride = count * 5 / 8 + 1;
  while (std::gcd(stride, count) != 1) stride++;
  for (u64 step = 0, number = count / 2; step < count; step++, number = (number + stride) % count) {
    runner.run(number, step % 2 == 0);
  }
}

}  // namespace standin
