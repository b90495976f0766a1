#include "operand.h"

#include <cuda_bf16.h>
#include <cuda_fp16.h>

#include <algorithm>

#include "poison.h"

namespace standin {
namespace {

template <class Element>
Element &as(const void *element) {
  return *static_cast<Element *>(const_cast<void *>(element));
}

void store(Type type, void *element, Number value) {
  switch (type) {
    case Type::FLOAT16: as<__half>(element) = __double2half(value.real()); break;
    case Type::BFLOAT16: as<__nv_bfloat16>(element) = __double2bfloat16(value.real()); break;
    case Type::FLOAT32: as<float>(element) = value.real(); break;
    case Type::FLOAT64: as<double>(element) = value.real(); break;
    case Type::COMPLEX64: as<std::complex<float>>(element) = std::complex<float>(value); break;
    case Type::COMPLEX128: as<Number>(element) = value; break;
    case Type::INT32: as<int32_t>(element) = value.real(); break;
    case Type::POINTER: as<uint64_t>(element) = value.real(); break;
  }
}

template <class Visitor>
void forEachElement(const Operand &operand, int64_t batch, Visitor visitor) {
  if (operand.isEmpty()) return;
  uint64_t address = operand.addressOf(batch, 0, 0);
  char *first = findAllocation(address)->at(address);
  int64_t bytes = bytesOf(operand.type);
  for (int64_t column = 0; column < operand.columns; column++) {
    for (int64_t row = 0; row < operand.rows; row++)
      visitor(first + (row * operand.rowStep + column * operand.columnStep) * bytes, row, column);
  }
}

// No element is smaller than a pair of bytes.
template <class Visitor>
void forEachPair(const Operand &operand, Visitor visitor) {
  for (int64_t batch = 0; batch < operand.batches; batch++) {
    for (int64_t column = 0; column < operand.columns; column++) {
      for (int64_t row = 0; row < operand.rows; row++) {
        uint64_t address = operand.addressOf(batch, row, column);
        for (size_t offset = 0; offset < bytesOf(operand.type); offset += 2) visitor(address + offset);
      }
    }
  }
}

}  // namespace

Number load(Type type, const void *element) {
  switch (type) {
    case Type::FLOAT16: return __half2float(as<__half>(element));
    case Type::BFLOAT16: return __bfloat162float(as<__nv_bfloat16>(element));
    case Type::FLOAT32: return as<float>(element);
    case Type::FLOAT64: return as<double>(element);
    case Type::COMPLEX64: return {as<float[2]>(element)[0], as<float[2]>(element)[1]};
    case Type::COMPLEX128: return {as<double[2]>(element)[0], as<double[2]>(element)[1]};
    case Type::INT32: return as<int32_t>(element);
    default: return as<uint64_t>(element);
  }
}

Operand Operand::repeated(int64_t count, int64_t step) const {
  require(count >= 0, "the batch count is negative");
  Operand result = *this;
  result.batches = count;
  result.batchStep = step;
  return result;
}

std::pair<uint64_t, uint64_t> Operand::extent() const {
  uint64_t low = addressOf(batchStep < 0 ? batches - 1 : 0, rowStep < 0 ? rows - 1 : 0, 0);
  uint64_t high = addressOf(batchStep < 0 ? 0 : batches - 1, rowStep < 0 ? 0 : rows - 1, columns - 1);
  return {low, high + bytesOf(type)};
}

Allocation &Operand::locate() const {
  if (address % bytesOf(type)) throw Violation{CUDA_ERROR_INVALID_VALUE, text("%s is misaligned", name)};
  auto [start, end] = extent();
  Allocation &allocation = requireRange(start, end - start, CUDA_ERROR_INVALID_VALUE, name);
  require(allocation.kind == Allocation::DEVICE, "an operand is not in device memory");
  requireCurrent(allocation);
  return allocation;
}

Matrix Operand::read(int64_t batch) const {
  Matrix result(rows, columns);
  forEachElement(*this, batch, [&](char *element, int64_t row, int64_t column) {
    result(row, column) = conjugated ? conj(load(type, element)) : load(type, element);
  });
  return result;
}

void Operand::write(const Matrix &values, int64_t batch, Part part) const {
  forEachElement(*this, batch, [&](char *element, int64_t row, int64_t column) {
    if (isIn(part, row, column)) store(type, element, values(row, column));
  });
}

void Operand::spoil(int64_t batch) const {
  forEachElement(*this, batch, [&](char *element, int64_t, int64_t) { poison(element, bytesOf(type)); });
}

Operand matrixAt(const char *name, Type type, const void *pointer, int64_t rows, int64_t columns, int64_t leading) {
  require(rows >= 0 && columns >= 0, "a size is negative");
  if (int64_t least = std::max<int64_t>(1, rows); leading < least) {
    throw Violation{CUDA_ERROR_INVALID_VALUE,
                    text("the leading dimension of %s is %ld, but must be at least %ld", name, leading, least)};
  }
  return {name, type, reinterpret_cast<uint64_t>(pointer), rows, columns, 1, leading};
}

Operand vectorAt(const char *name, Type type, const void *pointer, int64_t length) {
  return matrixAt(name, type, pointer, length, 1, std::max<int64_t>(1, length));
}

void requireSeparate(const Operand &output, const std::vector<Operand> &others) {
  uint64_t start = output.extent().first, end = output.extent().second;
  auto isNear = [&](const Operand &other) { return other.extent().first < end && start < other.extent().second; };
  if (output.batches == 1 && std::none_of(others.begin(), others.end(), isNear)) return;

  std::vector<bool> written((end - start) / 2);
  forEachPair(output, [&](uint64_t address) {
    auto flag = written[(address - start) / 2];
    require(!flag, "the results of the batch overlap each other");
    flag = true;
  });
  for (const Operand &other : others) {
    if (!isNear(other)) continue;
    forEachPair(other, [&](uint64_t address) {
      if (address < start || address >= end || !written[(address - start) / 2]) return;
      throw Violation{CUDA_ERROR_INVALID_VALUE, text("%s overlaps %s", output.name, other.name)};
    });
  }
}

}  // namespace standin
