// What the libraries read and write in device memory.
#pragma once
#include "../driver/memory.h"
#include "matrix.h"

namespace standin {

enum class Type { FLOAT16, BFLOAT16, FLOAT32, FLOAT64, COMPLEX64, COMPLEX128, INT32, POINTER };

inline size_t bytesOf(Type type) {
  constexpr size_t BYTES[] = {2, 2, 4, 8, 8, 16, 4, 8};
  return BYTES[int(type)];
}
inline bool isComplex(Type type) { return type == Type::COMPLEX64 || type == Type::COMPLEX128; }
inline Type realOf(Type type) {
  return type == Type::COMPLEX64 ? Type::FLOAT32 : type == Type::COMPLEX128 ? Type::FLOAT64 : type;
}

// Reads an element in host memory.
Number load(Type type, const void *element);

// A triangle includes the diagonal.
enum class Part { WHOLE, LOWER, UPPER };
inline bool isIn(Part part, int64_t row, int64_t column) {
  return part == Part::WHOLE || (part == Part::LOWER ? row >= column : row <= column);
}

// A batch of matrices in device memory, after any transposition. Steps count elements.
struct Operand {
  const char *name;
  Type type;
  uint64_t address;
  int64_t rows, columns, rowStep, columnStep, batches = 1, batchStep = 0;
  bool conjugated = false;

  Operand repeated(int64_t count, int64_t step) const;
  // One entry straight after another.
  Operand packed(int64_t count) const { return repeated(count, columns * columnStep); }

  bool isEmpty() const { return rows == 0 || columns == 0 || batches == 0; }
  uint64_t addressOf(int64_t batch, int64_t row, int64_t column) const {
    return address + (batch * batchStep + row * rowStep + column * columnStep) * bytesOf(type);
  }
  // From the lowest byte used to just past the highest.
  std::pair<uint64_t, uint64_t> extent() const;
  // Checks the alignment and the bounds.
  Allocation &locate() const;

  Matrix read(int64_t batch = 0) const;
  void write(const Matrix &values, int64_t batch = 0, Part part = Part::WHOLE) const;
  void spoil(int64_t batch = 0) const;
};

// These check the sizes and the leading dimension.
Operand matrixAt(const char *name, Type type, const void *pointer, int64_t rows, int64_t columns, int64_t leading);
Operand vectorAt(const char *name, Type type, const void *pointer, int64_t length);

// Element by element, since views of one array may interleave without sharing anything.
void requireSeparate(const Operand &output, const std::vector<Operand> &others);

}  // namespace standin
