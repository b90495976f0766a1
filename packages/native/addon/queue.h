#pragma once

#include <atomic>
#include <condition_variable>
#include <cstdint>
#include <deque>
#include <functional>
#include <mutex>
#include <optional>
#include <vector>

#include "thread.h"

// Runs jobs one after another, each spread over a pool of threads. A thread that waits for the queue works too.
class Queue {
 public:
  using Task = void (*)(const void* arguments, int64_t task);

  // `onMarker` is called, from any thread, each time the queue reaches a marker.
  Queue(int threads, std::function<void()> onMarker);
  // Drops the jobs that have not begun, and waits for the tasks in flight.
  ~Queue();

  // Copies the arguments. A small job runs on the calling thread if nothing is ahead of it.
  void submit(Task task, int64_t tasks, const uint64_t* arguments, size_t argumentCount, bool small);
  // Waits for the queue, and does work that brings threads of its own. Ours sleep meanwhile, to leave them the cores.
  void standAside(const std::function<void()>& work);
  void mark();
  void drain() { workUntil(0); }
  bool isIdle() const { return length_ == 0; }

 private:
  struct Job {
    Task task;  // Null for a marker.
    int64_t tasks;
    std::vector<uint64_t> arguments;
    int64_t claimed = 0;
    int64_t finished = 0;
  };
  using Lock = std::unique_lock<std::mutex>;

  Lock acquire();
  void push(Job job);
  void workUntil(size_t jobsLeft);
  void serve();
  void serveMarkers();
  bool runTasks(Lock& lock);
  void announce();
  void awaitChange(Lock& lock);

  const int threads_;
  const std::function<void()> onMarker_;
  std::deque<Thread> workers_;
  std::optional<Thread> deputy_;
  std::deque<Job> jobs_;
  std::mutex mutex_;
  std::condition_variable changed_;
  std::condition_variable marked_;
  std::atomic<uint64_t> version_{0};
  std::atomic<size_t> length_{0};
  std::atomic<bool> isAside_{false};
  int markers_ = 0;
  bool stopping_ = false;
};
