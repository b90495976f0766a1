#pragma once

#include <condition_variable>
#include <cstddef>
#include <cstdint>
#include <mutex>
#include <utility>

// Calls into a library whose arguments are all pointers or integers, as Fortran's are. A job's first word is the length
// of each run, and the runs follow. `../../cpu/src/foreign-calls.ts` writes them.
namespace foreign {

constexpr size_t kMaxArguments = 24;

struct Argument {
  // If set, the routine gets the address of the two words below, which then hold a scalar.
  uint64_t byReference;
  uint64_t value;
  // Added to the value for each repeat.
  uint64_t step;
};

struct Run {
  uint64_t routine;
  uint64_t repeats;
  uint64_t argumentCount;
};

// In the C calling conventions of x86-64 and arm64, a routine ignores words past those that it takes.
template <size_t... At>
uint64_t invoke(uint64_t routine, const uint64_t* words, std::index_sequence<At...>) {
  return reinterpret_cast<uint64_t (*)(decltype(uint64_t(At))...)>(routine)(words[At]...);
}

// Bounds the calls that the whole process makes at once, whichever of Node's threads queued them.
class Seats {
 public:
  // OpenBLAS has buffers for no fewer callers at once.
  static constexpr int kAll = 48;

  explicit Seats(int count) : count_(count) {
    Hall& hall = theHall();
    // Whoever waits holds the door, so that one who needs every seat gets its turn.
    const std::lock_guard door(hall.door);
    std::unique_lock lock(hall.mutex);
    hall.vacated.wait(lock, [&] { return hall.taken + count <= kAll; });
    hall.taken += count;
  }

  ~Seats() {
    Hall& hall = theHall();
    const std::lock_guard lock(hall.mutex);
    hall.taken -= count_;
    hall.vacated.notify_one();
  }

 private:
  struct Hall {
    std::mutex door;
    std::mutex mutex;
    std::condition_variable vacated;
    int taken = 0;
  };

  // Never destroyed, since a thread may be in it when the process exits.
  static Hall& theHall() {
    static Hall* hall = new Hall();
    return *hall;
  }

  const int count_;
};

inline void makeCalls(const void* job, int64_t index) {
  const auto* start = static_cast<const uint64_t*>(job);
  const auto* run = reinterpret_cast<const Run*>(start + 1 + index * start[0]);
  const auto* arguments = reinterpret_cast<const Argument*>(run + 1);
  uint64_t words[kMaxArguments] = {};
  for (uint64_t repeat = 0; repeat < run->repeats; repeat++) {
    for (uint64_t at = 0; at < run->argumentCount; at++) {
      const Argument& argument = arguments[at];
      words[at] = argument.byReference ? reinterpret_cast<uintptr_t>(&argument.value) : argument.value + repeat * argument.step;
    }
    invoke(run->routine, words, std::make_index_sequence<kMaxArguments>());
  }
}

inline void performRun(const void* job, int64_t index) {
  const Seats seat(1);
  makeCalls(job, index);
}

// Three runs in turn: one that raises the library's thread count, the work, and one that lowers it. That count is the
// whole process's, so no other call may run meanwhile.
inline void performAlone(const void* job, int64_t) {
  const Seats all(Seats::kAll);
  for (int64_t index = 0; index < 3; index++) makeCalls(job, index);
}

}  // namespace foreign
