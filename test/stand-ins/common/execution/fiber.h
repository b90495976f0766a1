#pragma once

namespace standin {

// A stack on which a function can be paused. swapcontext would do, but it makes a system call at every switch.
class Fiber {
 public:
  // Forgets whatever was paused here. `body` must not return.
  void start(void (*body)());
  void resume();
  void suspend();

 private:
  void **top = nullptr, **paused = nullptr, **caller = nullptr;
};

}  // namespace standin
