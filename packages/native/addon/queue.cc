#include "queue.h"

#include <algorithm>
#include <chrono>
#include <thread>

namespace {

// The system may wake a thread on its waker's core and leave it there for milliseconds, so short gaps are waited out.
// After a brief spin the wait gives way to any other thread that wants the core.
constexpr auto kSpinTime = std::chrono::microseconds(20);
constexpr auto kAwakeTime = std::chrono::milliseconds(2);
constexpr size_t kMaxLength = 1024;
// Bounds how long a stalled thread can hold up a job, and how long stopping takes.
constexpr int64_t kMaxClaim = 64;

inline void relax() {
#if defined(__x86_64__)
  __builtin_ia32_pause();
#elif defined(__aarch64__)
  // `yield` takes no time on a core that runs one thread.
  asm volatile("isb" ::: "memory");
#endif
}

// The lock is held for nanoseconds, so sleeping on it at once would cost far more than the wait.
void relock(std::unique_lock<std::mutex>& lock) {
  for (int attempt = 0; attempt < 200; attempt++) {
    if (lock.try_lock()) return;
    relax();
  }
  lock.lock();
}

}  // namespace

Queue::Queue(int threads, std::function<void()> onMarker) : threads_(threads), onMarker_(std::move(onMarker)) {}

Queue::~Queue() {
  {
    Lock lock = acquire();
    stopping_ = true;
    announce();
    marked_.notify_one();
  }
  workers_.clear();
  deputy_.reset();
}

Queue::Lock Queue::acquire() {
  Lock lock(mutex_, std::defer_lock);
  relock(lock);
  return lock;
}

void Queue::submit(Task task, int64_t tasks, const uint64_t* arguments, size_t argumentCount, bool small) {
  if (tasks == 0) return;
  if (small && length_.load(std::memory_order_acquire) == 0) {
    for (int64_t index = 0; index < tasks; index++) task(arguments, index);
    return;
  }
  push({task, tasks, {arguments, arguments + argumentCount}});
  workUntil(kMaxLength);
}

void Queue::standAside(const std::function<void()>& work) {
  drain();
  isAside_ = true;
  work();
  isAside_ = false;
}

void Queue::mark() {
  if (!deputy_) deputy_.emplace([this] { serveMarkers(); });
  push({nullptr, 1, {}});
  // There may be no other thread to reach the marker.
  if (!deputy_->started()) drain();
}

void Queue::push(Job job) {
  while (static_cast<int>(workers_.size()) < threads_ - 1) workers_.emplace_back([this] { serve(); });
  Lock lock = acquire();
  if (!job.task) {
    markers_++;
    marked_.notify_one();
  }
  jobs_.push_back(std::move(job));
  // Behind another job there is nothing new to do yet.
  if (++length_ == 1) announce();
}

void Queue::workUntil(size_t jobsLeft) {
  if (length_.load(std::memory_order_acquire) <= jobsLeft) return;
  Lock lock = acquire();
  while (jobs_.size() > jobsLeft) {
    if (!runTasks(lock)) awaitChange(lock);
  }
}

void Queue::serve() {
  Lock lock = acquire();
  while (!stopping_) {
    if (!runTasks(lock)) awaitChange(lock);
  }
}

// Takes the JavaScript thread's share of the work while that thread awaits a marker.
void Queue::serveMarkers() {
  Lock lock = acquire();
  while (!stopping_) {
    if (markers_ == 0) marked_.wait(lock);
    else if (!runTasks(lock)) awaitChange(lock);
  }
}

bool Queue::runTasks(Lock& lock) {
  if (jobs_.empty()) return false;
  Job& job = jobs_.front();
  if (job.claimed == job.tasks) return false;

  // Long runs first, for the prefetcher, and short ones last, so that all threads finish together.
  const int64_t first = job.claimed;
  const int64_t count = std::clamp<int64_t>((job.tasks - first) / (2 * threads_), 1, kMaxClaim);
  job.claimed += count;
  if (job.task) {
    lock.unlock();
    for (int64_t index = first; index < first + count; index++) job.task(job.arguments.data(), index);
    // Orders streaming stores, which an ordinary release does not.
    std::atomic_thread_fence(std::memory_order_seq_cst);
    relock(lock);
  } else {
    markers_--;
    onMarker_();
  }

  job.finished += count;
  if (job.finished == job.tasks) {
    jobs_.pop_front();
    length_--;
    announce();
  }
  return true;
}

void Queue::announce() {
  version_++;
  changed_.notify_all();
}

void Queue::awaitChange(Lock& lock) {
  const uint64_t seen = version_;
  const auto hasChanged = [&] { return version_.load(std::memory_order_relaxed) != seen; };
  lock.unlock();
  const auto start = std::chrono::steady_clock::now();
  while (!hasChanged()) {
    const auto waited = std::chrono::steady_clock::now() - start;
    if (waited > kAwakeTime || isAside_.load(std::memory_order_relaxed)) break;
    if (waited > kSpinTime) std::this_thread::yield();
    else relax();
  }
  relock(lock);
  changed_.wait(lock, hasChanged);
}
