#pragma once
#include <deque>
#include <functional>
#include <set>
#include <vector>

#include "context.h"

namespace standin {

// An in-order queue that runs nothing until someone waits: the latest moment that CUDA allows.
class Stream : public Resource {
 public:
  static constexpr const char *NAME = "stream";
  std::string describe() const override { return text("stream %#zx", handle); }

  // `uses` may not be destroyed until the work has run. A Violation thrown by the work faults the context.
  void enqueue(std::string name, std::vector<Resource *> uses, std::function<void()> work);
  // For work that depends on another stream or process. `attempt` never blocks, and is repeated until it gives true.
  void enqueueWaiting(std::string name, std::vector<Resource *> uses, std::function<bool()> attempt);

  // A violation unless events put this stream's next work after those of the `positions` that have yet to run.
  void requireAfter(const Positions &positions, const Resource &shared) const;

  // Positions count the work ever queued.
  uint64_t end() const { return finished + queue.size(); }
  // Runs what it can without blocking, and says whether it got there.
  bool advance(uint64_t position);
  void runUntil(uint64_t position);
  void poll(uint64_t position);

  std::set<Resource *> users;  // The handles and plans of libraries that are set to this stream.
  Positions awaited;           // How far other streams will have got, by the end of this one.

 private:
  struct Job {
    std::string name;
    std::vector<Resource *> uses;
    std::function<bool()> attempt;
  };
  std::deque<Job> queue;
  uint64_t finished = 0, polled = 0;
};

// Null if there is nothing to wait for: a stream can only be destroyed once it is drained.
Stream *findStream(uintptr_t handle);
Stream &lookUpStream(CUstream handle);

}  // namespace standin
