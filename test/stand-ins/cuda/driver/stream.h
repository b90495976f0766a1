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

  // Positions count the work ever queued.
  uint64_t end() const { return finished + queue.size(); }
  void runUntil(uint64_t position);
  void poll(uint64_t position);

  std::set<Resource *> users;  // The handles and plans of libraries that are set to this stream.

 private:
  struct Job {
    std::string name;
    std::vector<Resource *> uses;
    std::function<void()> work;
  };
  std::deque<Job> queue;
  uint64_t finished = 0, polled = 0;
};

Stream &lookUpStream(CUstream handle);

}  // namespace standin
