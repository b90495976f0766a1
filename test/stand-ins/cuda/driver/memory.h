#pragma once
#include "context.h"
#include "shadow.h"

namespace standin {

// Above every host address, and small enough to be exact as a JavaScript number.
constexpr uint64_t FIRST_DEVICE_ADDRESS = 1ull << 48;

// Device memory or pinned host memory. Device addresses are made up: the host cannot read them, and none is reused.
class Allocation : public Resource {
 public:
  enum Kind { DEVICE, PINNED };
  Allocation(Kind kind, size_t bytes);
  ~Allocation() override;
  std::string describe() const override;

  bool holds(uint64_t start, size_t length) const {
    return start - address <= bytes && length <= bytes - (start - address);
  }
  char *at(uint64_t start) { return (storage ? storage : materialise()) + (start - address); }

  const Kind kind;
  const size_t bytes;
  uint64_t address;
  uint64_t deviceWrites = 0;  // Tells a change made by queued work from one made by the host.
  Shadow<uint32_t> lastWriterBlock;

 private:
  char *materialise();
  char *storage = nullptr;
};

// The live allocation that an address is in, or just past the end of, or null.
Allocation *findAllocation(uint64_t address);

// The live allocation that holds a whole range. Otherwise a violation with this result, which says what the range
// missed.
Allocation &requireRange(uint64_t address, size_t bytes, CUresult result, const char *role);

}  // namespace standin
