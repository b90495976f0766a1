#pragma once

#include <cstddef>
#include <cstdint>
#include <mutex>
#include <shared_mutex>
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
void invoke(uint64_t routine, const uint64_t* words, std::index_sequence<At...>) {
  reinterpret_cast<void (*)(decltype(uint64_t(At))...)>(routine)(words[At]...);
}

// A library's thread count is the whole process's, so no call of a Node worker's may run while it is raised.
inline std::shared_mutex threadCountLock;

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
  const std::shared_lock lock(threadCountLock);
  makeCalls(job, index);
}

// All runs in turn. The first may raise the library's thread count, which the last must then lower.
inline void performAlone(const void* job, int64_t runs) {
  const std::unique_lock lock(threadCountLock);
  for (int64_t index = 0; index < runs; index++) makeCalls(job, index);
}

}  // namespace foreign
