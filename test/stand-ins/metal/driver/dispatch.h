// One run of a kernel.
#pragma once
#include "buffer.h"
#include "kernel.h"

namespace standin {

// Either a place in a buffer or a copy of some bytes.
struct Binding {
  std::shared_ptr<Buffer> buffer;
  size_t offset = 0;
  std::string bytes;
};

struct Dispatch {
  std::shared_ptr<Kernel> kernel;
  // By index.
  std::map<size_t, Binding> bindings;
  uint32_t groupCount, groupSize;

  // Throws a Violation if the kernel faults.
  void operator()() const;
};

}  // namespace standin
