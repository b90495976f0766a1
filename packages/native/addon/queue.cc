#include "queue.h"

#include <algorithm>
#include <thread>
#include <utility>

namespace {

// The system may wake a thread on its waker's core and leave it there for milliseconds, so short gaps are waited out.
// After a brief spin the wait gives way to any other thread that wants the core.
constexpr auto kSpinTime = std::chrono::microseconds(20);
constexpr auto kAwakeTime = std::chrono::milliseconds(2);
// Bounds the queue's own memory. A caller that is this far ahead has to work too.
constexpr size_t kMaxLength = 1 << 16;
constexpr auto kBriefly = std::chrono::milliseconds(20);
// Bounds how long a stalled thread can hold up a job.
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

Queue::Queue(int threads, std::function<void()> onMarker) : threads_(threads), onMarker_(std::move(onMarker)) {
  inProcess_++;
}

Queue::~Queue() {
  stop();
  inProcess_--;
}

void Queue::stop() {
  {
    Lock lock = acquire();
    stopping_ = true;
    announce();
    delegated_.notify_one();
  }
  workers_.clear();
  deputy_.reset();
  jobs_.clear();
  length_ = 0;
}

void Queue::resize(int threads) {
  if (stopping_) return;
  drain();
  stop();
  threads_ = threads;
  stopping_ = false;
}

Queue::Lock Queue::acquire() {
  Lock lock(mutex_, std::defer_lock);
  relock(lock);
  return lock;
}

void Queue::submit(Task task, int64_t tasks, const uint64_t* arguments, size_t argumentCount, Manner manner,
                   std::shared_ptr<void> held) {
  if (tasks == 0 || stopping_.load(std::memory_order_relaxed)) return;
  if (manner == Manner::kSmall && isIdle()) {
    for (int64_t index = 0; index < tasks; index++) task(arguments, index);
    return;
  }
  push({task, tasks, {arguments, arguments + argumentCount}, manner == Manner::kAlone, std::move(held), 0, 0, {}});
  if (length_ > kMaxLength) workUntil(kMaxLength, Clock::now() + kBriefly);
}

void Queue::mark() {
  if (stopping_) return;
  push({nullptr, 1, {}, false, nullptr, 0, 0, {}});
  delegate();
}

void Queue::delegate() {
  if (isIdle()) return;
  if (!deputy_) deputy_.emplace([this] { deputise(); });
  // There may be no other thread to do the work.
  if (!deputy_->started()) return drain();
  Lock lock = acquire();
  jobsDelegated_ = jobs_.size();
  delegated_.notify_one();
}

bool Queue::drainBriefly() { return isIdle() || workUntil(0, Clock::now() + kBriefly); }

void Queue::push(Job job) {
  while (static_cast<int>(workers_.size()) < threads_ - 1) workers_.emplace_back([this] { serve(); });
  Lock lock = acquire();
  jobs_.push_back(std::move(job));
  // Behind another job there is nothing new to do yet.
  if (++length_ == 1) announce();
}

bool Queue::workUntil(size_t jobsLeft, Clock::time_point deadline) {
  if (length_.load(std::memory_order_acquire) <= jobsLeft) return true;
  const bool hasWorker = !workers_.empty() && workers_.front().started();
  Lock lock = acquire();
  while (jobs_.size() > jobsLeft) {
    if (Clock::now() > deadline) return false;
    if ((jobs_.front().isAlone && hasWorker) || !runTasks(lock, deadline)) awaitChange(lock, deadline);
  }
  return true;
}

void Queue::serve() {
  Lock lock = acquire();
  while (!stopping_) {
    if (!runTasks(lock)) awaitChange(lock);
  }
}

// Takes the JavaScript thread's share of the work while that thread is away.
void Queue::deputise() {
  Lock lock = acquire();
  while (!stopping_) {
    if (jobsDelegated_ == 0) delegated_.wait(lock);
    else if (!runTasks(lock)) awaitChange(lock);
  }
}

Queue::Tasks Queue::claim(Job& job) {
  if (job.returned.count > 0) return std::exchange(job.returned, {});
  if (job.claimed == job.tasks) return {};
  // Long runs first, for the prefetcher, and short ones last, so that all threads finish together.
  const int64_t count = std::clamp<int64_t>((job.tasks - job.claimed) / (2 * threads_), 1, kMaxClaim);
  job.claimed += count;
  return {job.claimed - count, count};
}

// Returns how many of the tasks it ran.
int64_t Queue::perform(const Job& job, Tasks tasks, Clock::time_point deadline) {
  const bool isTimed = deadline != Clock::time_point::max();
  int64_t done = 0;
  while (done < tasks.count && !stopping_.load(std::memory_order_relaxed)) {
    job.task(job.arguments.data(), tasks.first + done++);
    // A task may be shorter than a look at the clock, so the looks grow further apart.
    if (isTimed && (done & (done - 1)) == 0 && Clock::now() > deadline) break;
  }
  // Orders streaming stores, which an ordinary release does not.
  std::atomic_thread_fence(std::memory_order_seq_cst);
  return done;
}

bool Queue::runTasks(Lock& lock, Clock::time_point deadline) {
  if (jobs_.empty()) return false;
  Job& job = jobs_.front();
  const Tasks tasks = claim(job);
  if (tasks.count == 0) return false;

  int64_t done = 1;
  if (job.task) {
    if (job.isAlone) isOneAlone_ = true;
    lock.unlock();
    done = perform(job, tasks, deadline);
    relock(lock);
    if (job.isAlone) isOneAlone_ = false;
  } else {
    onMarker_();
  }

  job.finished += done;
  if (done < tasks.count) {
    job.returned = {tasks.first + done, tasks.count - done};
    announce();
  } else if (job.finished == job.tasks) {
    jobs_.pop_front();
    length_--;
    if (jobsDelegated_ > 0) jobsDelegated_--;
    announce();
  }
  return true;
}

void Queue::announce() {
  version_++;
  changed_.notify_all();
}

void Queue::awaitChange(Lock& lock, Clock::time_point deadline) {
  const uint64_t seen = version_;
  const auto hasChanged = [&] { return version_.load(std::memory_order_relaxed) != seen; };
  lock.unlock();
  const auto start = Clock::now();
  while (!hasChanged()) {
    const auto waited = Clock::now() - start;
    if (waited > kAwakeTime || isOneAlone_.load(std::memory_order_relaxed)) break;
    if (waited > kSpinTime) std::this_thread::yield();
    else relax();
  }
  relock(lock);
  if (deadline == Clock::time_point::max()) changed_.wait(lock, hasChanged);
  else changed_.wait_until(lock, deadline, hasChanged);
}
