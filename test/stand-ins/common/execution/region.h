#pragma once
#include <cstddef>

namespace standin {

// Poisoned memory between inaccessible gaps, at an address that is never used again. It ends as near to the gap as its
// alignment allows, and the rest of its first and last pages are margins in which a write can be found afterwards.
class Region {
 public:
  Region(size_t size, size_t alignment);
  Region(const Region &) = delete;
  ~Region();

  char *start;
  const size_t size;

  bool contains(const void *address) const { return address >= start && address < start + size; }
  bool isNear(const void *address) const;
  void poisonAll();
  // The first byte of the margins that has changed, or null.
  const char *damagedMargin() const;
  void mendMargins() const;

 private:
  char *pages;
  size_t pageBytes;
};

}  // namespace standin
