#pragma once

#include <sys/mman.h>

#include <cstdint>
#include <cstdlib>
#include <unordered_map>

// Memory outside the JavaScript heap. What is left is freed with this object, so a terminated worker leaks nothing.
class HostMemory {
 public:
  ~HostMemory() {
    while (!sizes_.empty()) release(sizes_.begin()->first);
  }

  // Null if the system has no room.
  void* allocate(size_t bytes) {
    void* address = nullptr;
    if (bytes >= kMapFrom) address = map(roundUp(bytes, kPage));
    else if (posix_memalign(&address, kCacheLine, bytes) != 0) return nullptr;
    if (address) sizes_[address] = bytes;
    return address;
  }

  void release(void* address) {
    const auto entry = sizes_.find(address);
    if (entry == sizes_.end()) return;
    if (entry->second >= kMapFrom) munmap(address, roundUp(entry->second, kPage));
    else free(address);
    sizes_.erase(entry);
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

  std::unordered_map<void*, size_t> sizes_;
};
