#pragma once
#include <cstdint>
#include <cstring>

namespace standin {

// NaN as a float32 or a float64, and implausible as an integer.
constexpr uint64_t POISON = 0x7ff5a5a5'7ff5a5a5;

inline void poison(void *memory, size_t bytes) {
  char *start = static_cast<char *>(memory);
  size_t whole = bytes - bytes % sizeof POISON;
  for (size_t offset = 0; offset < whole; offset += sizeof POISON) std::memcpy(start + offset, &POISON, sizeof POISON);
  if (whole < bytes) std::memcpy(start + whole, &POISON, bytes - whole);
}

}  // namespace standin
