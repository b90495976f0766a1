#pragma once

#include <sys/mman.h>

#include <atomic>
#include <cstdint>
#include <cstdlib>
#include <memory>
#include <unordered_map>

#ifdef __GLIBC__
#include <malloc.h>
#endif

// Memory outside the JavaScript heap. What is left is freed with this object, so a terminated worker leaks nothing.
class HostMemory {
 public:
  ~HostMemory() {
    for (const auto& [address, bytes] : sizes_) giveBack(address, bytes);
    trimHeap();
  }

  // Null if the system has no room.
  void* allocate(size_t bytes) {
    void* address = obtain(bytes);
    if (address) sizes_[address] = bytes;
    return address;
  }

  void release(void* address) {
    const auto entry = sizes_.find(address);
    if (entry == sizes_.end()) return;
    giveBack(address, entry->second);
    sizes_.erase(entry);
  }

  // Memory that any thread may be the last to hold. `tally` counts its bytes for as long as it lives.
  static std::shared_ptr<void> lend(size_t bytes, std::atomic<size_t>& tally) {
    void* address = obtain(bytes);
    if (!address) return nullptr;
    tally += bytes;
    return {address, [bytes, &tally](void* lent) {
              giveBack(lent, bytes);
              tally -= bytes;
            }};
  }

  // What all of Node's threads hold, whether or not it has been written to.
  static size_t bytesInProcess() { return inProcess_; }

  // glibc keeps small freed blocks until it is asked for them.
  static void trimHeap() {
#ifdef __GLIBC__
    malloc_trim(0);
#endif
  }

  // For the part of a range that starts on a huge page and is made of whole pages. It changes no contents.
  static void preferHugePages([[maybe_unused]] void* start, [[maybe_unused]] size_t bytes) {
#ifdef MADV_HUGEPAGE
    const uintptr_t first = roundUp(reinterpret_cast<uintptr_t>(start), kHugePage);
    const uintptr_t end = (reinterpret_cast<uintptr_t>(start) + bytes) / kPage * kPage;
    if (end > first) madvise(reinterpret_cast<void*>(first), end - first, MADV_HUGEPAGE);
#endif
  }

 private:
  static constexpr size_t kCacheLine = 64;
  // The largest base page of any supported system.
  static constexpr size_t kPage = 64 << 10;
  static constexpr size_t kHugePage = 2 << 20;
  static constexpr size_t kMapFrom = 1 << 20;

  static size_t roundUp(size_t value, size_t unit) { return (value + unit - 1) / unit * unit; }

  static void* obtain(size_t bytes) {
    void* address = nullptr;
    if (bytes >= kMapFrom) address = map(roundUp(bytes, kPage));
    else if (posix_memalign(&address, kCacheLine, bytes) != 0) return nullptr;
    if (address) inProcess_ += bytes;
    return address;
  }

  static void giveBack(void* address, size_t bytes) {
    if (bytes >= kMapFrom) munmap(address, roundUp(bytes, kPage));
    else free(address);
    inProcess_ -= bytes;
  }

  // Huge pages make the first write several times faster, and need an aligned range.
  static void* map(size_t bytes) {
    void* mapped = mmap(nullptr, bytes + kHugePage, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
    if (mapped == MAP_FAILED) return nullptr;
    const auto start = reinterpret_cast<uintptr_t>(mapped);
    const size_t lead = roundUp(start, kHugePage) - start;
    char* aligned = static_cast<char*>(mapped) + lead;
    if (lead > 0) munmap(mapped, lead);
    munmap(aligned + bytes, kHugePage - lead);
    preferHugePages(aligned, bytes);
    return aligned;
  }

  static inline std::atomic<size_t> inProcess_{0};
  std::unordered_map<void*, size_t> sizes_;
};
