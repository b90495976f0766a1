#include "region.h"

#include <sys/mman.h>
#include <unistd.h>

#include <algorithm>
#include <new>

#include "poison.h"

namespace standin {
namespace {

constexpr size_t PAGE = 4096, GAP = 1 << 20, ARENA = size_t(1) << 40, POISON_FILE_BYTES = 8 << 20;

size_t roundUp(size_t value, size_t multiple) { return (value + multiple - 1) / multiple * multiple; }

char *map(void *address, size_t bytes, int protection, int flags, int file = -1) {
  void *memory = mmap(address, bytes, protection, flags | MAP_NORESERVE | (address ? MAP_FIXED : 0), file, 0);
  if (memory == MAP_FAILED) throw std::bad_alloc();
  return static_cast<char *>(memory);
}

char *reserve(size_t bytes, size_t alignment) {
  static uintptr_t next = 0, end = 0;
  size_t needed = bytes + alignment + 2 * GAP;
  if (end - next < needed) {
    size_t arena = std::max(ARENA, needed);
    next = uintptr_t(map(nullptr, arena, PROT_NONE, MAP_PRIVATE | MAP_ANONYMOUS));
    end = next + arena;
  }
  uintptr_t start = roundUp(next + GAP, alignment);
  next = start + bytes + GAP;
  return reinterpret_cast<char *>(start);
}

int poisonFile() {
  static int file = [] {
    int file = memfd_create("poison", MFD_CLOEXEC);
    if (file < 0 || ftruncate(file, POISON_FILE_BYTES)) throw std::bad_alloc();
    char *contents = map(nullptr, POISON_FILE_BYTES, PROT_WRITE, MAP_SHARED, file);
    poison(contents, POISON_FILE_BYTES);
    munmap(contents, POISON_FILE_BYTES);
    return file;
  }();
  return file;
}

const char *firstChange(const char *from, const char *to) {
  static char *expected = [] {
    char *page = new char[2 * PAGE];
    poison(page, 2 * PAGE);
    return page;
  }();
  const char *pattern = expected + uintptr_t(from) % PAGE;
  return std::equal(from, to, pattern) ? nullptr : std::mismatch(from, to, pattern).first;
}

}  // namespace

Region::Region(size_t size, size_t alignment) : size(size), pageBytes(roundUp(size, PAGE)) {
  pages = reserve(pageBytes, std::max(alignment, PAGE));
  start = pages + pageBytes - roundUp(size, std::min(alignment, PAGE));
  poisonAll();
}

Region::~Region() { mmap(pages, pageBytes, PROT_NONE, MAP_PRIVATE | MAP_ANONYMOUS | MAP_NORESERVE | MAP_FIXED, -1, 0); }

bool Region::isNear(const void *address) const { return address >= pages - GAP && address < pages + pageBytes + GAP; }

void Region::poisonAll() {
  if (pageBytes < POISON_FILE_BYTES / 8) {
    map(pages, pageBytes, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS | MAP_POPULATE);
    return poison(pages, pageBytes);
  }
  // Private views of one file read as poison, and take no memory until they are written.
  for (size_t offset = 0; offset < pageBytes; offset += POISON_FILE_BYTES)
    map(pages + offset, std::min(POISON_FILE_BYTES, pageBytes - offset), PROT_READ | PROT_WRITE, MAP_PRIVATE,
        poisonFile());
}

const char *Region::damagedMargin() const {
  const char *before = firstChange(pages, start);
  return before ? before : firstChange(start + size, pages + pageBytes);
}

void Region::mendMargins() const {
  auto mend = [](char *from, char *to) {
    for (; from < to; from++) *from = POISON >> uintptr_t(from) % sizeof POISON * 8;
  };
  mend(pages, start);
  mend(start + size, pages + pageBytes);
}

}  // namespace standin
