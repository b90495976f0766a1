#include "buffer.h"

#include <algorithm>
#include <deque>

#include "settings.h"

namespace standin {
namespace {

constexpr size_t QUARANTINE_LENGTH = 256, SAMPLE_BYTES = 2048;

size_t allocatedBytes = 0;
// Freed memory stays readable for a while, as poison, so that a stale view gives wrong answers and not a crash.
auto &quarantine = *new std::deque<std::unique_ptr<Region>>;

}  // namespace

id Device::newBuffer(NSUInteger length, NSUInteger options) {
  constexpr NSUInteger STORAGE_PRIVATE = 2 << 4, WRITE_COMBINED = 1, HAZARDS_TRACKED = 2 << 8;
  traceValue("bytes", length);
  require(length, "a buffer of zero bytes");
  require(length <= settings().maxBufferBytes, "%lu bytes is over maxBufferLength", length);
  require(!(options & ~(STORAGE_PRIVATE | WRITE_COMBINED | HAZARDS_TRACKED)), "unsupported options %#lx", options);
  if (length > settings().memoryBytes - allocatedBytes || isToFail()) return nil;
  auto region = std::make_unique<Region>(length, BUFFER_ALIGNMENT);
  auto buffer = makeFrom<Buffer>(*this);
  buffer->region = std::move(region);
  buffer->isPrivate = options & STORAGE_PRIVATE;
  allocatedBytes += length;
  return own(buffer);
}

Buffer::~Buffer() {
  if (region->damagedMargin())
    report(text("out of bounds: the host wrote outside a buffer of %zu bytes", region->size));
  allocatedBytes -= region->size;
  region->poisonAll();
  quarantine.push_back(std::move(region));
  if (quarantine.size() > QUARANTINE_LENGTH) quarantine.pop_front();
}

void *Buffer::contents() {
  require(!isPrivate, "a private buffer has no contents on the host");
  return isToFail() ? nullptr : region->start;
}

void Buffer::checkRange(size_t offset, size_t bytes) const {
  require(offset <= region->size && bytes <= region->size - offset,
          "out of bounds: %zu bytes at offset %zu of a buffer of %zu", bytes, offset, region->size);
}

// Of the two ends only, so that the cost does not grow with the buffer.
size_t Buffer::checksum(size_t offset, size_t bytes) const {
  std::string_view all(region->start + offset, bytes);
  std::hash<std::string_view> hash;
  if (bytes <= 2 * SAMPLE_BYTES) return hash(all);
  return hash(all.substr(0, SAMPLE_BYTES)) * 31 + hash(all.substr(bytes - SAMPLE_BYTES));
}

void Buffer::watch(const void *user, size_t offset, size_t bytes) {
  for (const Watch &watch : watches)
    if (watch.user == user && watch.offset == offset && watch.bytes == bytes) return;
  watches.push_back({user, offset, bytes, checksum(offset, bytes)});
}

bool Buffer::wasChangedByHost() const {
  return std::ranges::any_of(watches,
                             [&](auto &watch) { return watch.checksum != checksum(watch.offset, watch.bytes); });
}

void Buffer::unwatch(const void *user) {
  watches.remove_if([&](auto &watch) { return watch.user == user; });
  for (Watch &watch : watches) watch.checksum = checksum(watch.offset, watch.bytes);
}

void defineBuffer() { defineClass(Buffer::NAME, {method<&Buffer::contents>("contents")}); }

}  // namespace standin
