#pragma once

#include <atomic>
#include <chrono>
#include <condition_variable>
#include <cstdint>
#include <deque>
#include <functional>
#include <memory>
#include <mutex>
#include <optional>
#include <vector>

#include "thread.h"

// Runs jobs one after another, each spread over a pool of threads. A thread that waits for the queue works too.
// Only the JavaScript thread calls it.
class Queue {
 public:
  using Task = void (*)(const void* arguments, int64_t task);
  using Clock = std::chrono::steady_clock;

  enum class Manner {
    kShared,
    // Runs on the calling thread if nothing is ahead of it.
    kSmall,
    // Brings threads of its own, so ours sleep meanwhile. It needs more stack than a Node worker has.
    kAlone,
  };

  // `onMarker` is called, from any thread, each time the queue reaches a marker.
  Queue(int threads, std::function<void()> onMarker);
  ~Queue();

  static int inProcess() { return inProcess_; }

  // Copies the arguments. `held` ends with the job.
  void submit(Task task, int64_t tasks, const uint64_t* arguments, size_t argumentCount, Manner manner,
              std::shared_ptr<void> held = nullptr);
  void mark();
  // Has the work queued so far go on while the JavaScript thread does other things.
  void delegate();
  void drain() { workUntil(0, Clock::time_point::max()); }
  // As `drain`, but gives up after a few milliseconds, between two tasks. Says whether the queue is empty.
  bool drainBriefly();
  bool isIdle() const { return length_.load(std::memory_order_acquire) == 0; }
  // Waits for the tasks in flight, and drops all other work, now and later.
  void stop();
  void resize(int threads);

 private:
  struct Tasks {
    int64_t first = 0;
    int64_t count = 0;
  };
  struct Job {
    Task task;  // Null for a marker.
    int64_t tasks;
    std::vector<uint64_t> arguments;
    bool isAlone = false;
    std::shared_ptr<void> held;
    int64_t claimed = 0;
    int64_t finished = 0;
    // What the JavaScript thread claimed and ran out of time for.
    Tasks returned;
  };
  using Lock = std::unique_lock<std::mutex>;

  Lock acquire();
  void push(Job job);
  bool workUntil(size_t jobsLeft, Clock::time_point deadline);
  void serve();
  void deputise();
  Tasks claim(Job& job);
  int64_t perform(const Job& job, Tasks tasks, Clock::time_point deadline);
  bool runTasks(Lock& lock, Clock::time_point deadline = Clock::time_point::max());
  void announce();
  void awaitChange(Lock& lock, Clock::time_point deadline = Clock::time_point::max());

  static inline std::atomic<int> inProcess_{0};
  int threads_;
  const std::function<void()> onMarker_;
  std::deque<Thread> workers_;
  std::optional<Thread> deputy_;
  std::deque<Job> jobs_;
  std::mutex mutex_;
  std::condition_variable changed_;
  std::condition_variable delegated_;
  std::atomic<uint64_t> version_{0};
  std::atomic<size_t> length_{0};
  std::atomic<bool> isOneAlone_{false};
  std::atomic<bool> stopping_{false};
  // How many of the first jobs the deputy works on.
  size_t jobsDelegated_ = 0;
};
