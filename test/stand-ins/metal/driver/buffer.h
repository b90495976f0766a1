#pragma once
#include <list>

#include "device.h"
#include "execution/region.h"

namespace standin {

// Kernels may assume that a buffer is aligned for any vector that they use.
constexpr size_t BUFFER_ALIGNMENT = 32;

struct Buffer : DeviceResource {
  static constexpr auto NAME = "MTLBuffer";
  std::unique_ptr<Region> region;
  bool isPrivate;

  ~Buffer() override;
  void *contents();
  void checkRange(size_t offset, size_t bytes) const;

  // Notes that `user` will use these bytes, which the host must leave alone until then.
  void watch(const void *user, size_t offset, size_t bytes);
  bool wasChangedByHost() const;
  // Forgets the ranges of `user`, and accepts what it wrote to those of others.
  void unwatch(const void *user);

 private:
  struct Watch {
    const void *user;
    size_t offset, bytes, checksum;
  };
  std::list<Watch> watches;

  size_t checksum(size_t offset, size_t bytes) const;
};

}  // namespace standin
