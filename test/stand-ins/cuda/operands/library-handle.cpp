#include "library-handle.h"

#include <algorithm>

namespace standin {

void LibraryHandle::setStream(Stream *next) {
  if (stream) stream->users.erase(this);
  stream = next;
  if (stream) stream->users.insert(this);
}

void LibraryHandle::close() {
  requireIdle();
  setStream(nullptr);
  destroy(*this);
}

void LibraryHandle::enqueue(const char *name, Access access, int64_t batches, std::function<void(int64_t)> work) {
  if (!stream)
    throw Violation{CUDA_ERROR_INVALID_VALUE, describe() + " is on the default stream; set its stream first"};
  std::vector<Resource *> uses{this};
  std::vector<Operand> earlier;
  for (const std::vector<Operand> *group : {&access.reads, &access.writes, &access.scratch}) {
    for (const Operand &operand : *group) {
      if (operand.isEmpty()) continue;
      uses.push_back(&operand.locate());
      if (group != &access.reads) requireSeparate(operand, earlier);
      earlier.push_back(operand);
    }
  }
  stream->enqueue(name, uses, [=] {
    for (int64_t batch = 0; batch < batches; batch++) work(batch);
    for (const Operand &operand : access.scratch) {
      for (int64_t batch = 0; batch < operand.batches; batch++) operand.spoil(batch);
    }
  });
}

Operand Scattered::operator[](int64_t batch) const {
  Operand entry = layout;
  entry.address = pointers.read(batch)(0).real();
  if (!entry.isEmpty()) entry.locate();
  return entry;
}

void requireSeparate(const std::vector<Scattered> &outputs, const std::vector<Scattered> &inputs) {
  std::map<uint64_t, uint64_t> startByEnd;
  for (const std::vector<Scattered> *group : {&outputs, &inputs}) {
    for (const Scattered &matrices : *group) {
      for (int64_t batch = 0; batch < matrices.pointers.batches && !matrices.layout.isEmpty(); batch++) {
        auto [start, end] = matrices[batch].extent();
        if (auto next = startByEnd.upper_bound(start); next != startByEnd.end() && next->second < end)
          throw Violation{CUDA_ERROR_INVALID_VALUE, text("%s[%ld] overlaps a result", matrices.layout.name, batch)};
        if (group == &outputs) startByEnd[end] = start;
      }
    }
  }
}

}  // namespace standin
