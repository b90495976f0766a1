#pragma once

#include <pthread.h>

#include <cstddef>
#include <functional>
#include <utility>

// A thread that is joined when this object ends. Kernels keep their local arrays on the stack, and a std::thread gets
// only 512 KB of it on macOS.
class Thread {
 public:
  // If the system refuses the thread, nothing runs. The queue's other threads then do its share.
  explicit Thread(std::function<void()> work) : work_(std::move(work)) {
    pthread_attr_t attributes;
    pthread_attr_init(&attributes);
    pthread_attr_setstacksize(&attributes, kStackBytes);
    started_ = pthread_create(&handle_, &attributes, run, this) == 0;
    pthread_attr_destroy(&attributes);
  }

  ~Thread() {
    if (started_) pthread_join(handle_, nullptr);
  }

  Thread(const Thread&) = delete;
  Thread& operator=(const Thread&) = delete;

  bool started() const { return started_; }

 private:
  static constexpr size_t kStackBytes = 8 << 20;

  static void* run(void* self) {
    static_cast<Thread*>(self)->work_();
    return nullptr;
  }

  const std::function<void()> work_;
  pthread_t handle_{};
  bool started_ = false;
};
