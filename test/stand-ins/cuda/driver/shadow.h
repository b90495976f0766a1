#pragma once
#include <cstddef>
#include <vector>

namespace standin {

// A record for each piece of a memory, for finding races. Pieces are words until something narrower is accessed.
template <class Record>
class Shadow {
 public:
  bool empty() const { return records.empty(); }
  void cover(size_t bytes) { records.resize((bytes + 3) >> shift); }

  // The access must be aligned to its size.
  template <class Visitor>
  void visit(size_t offset, size_t bytes, Visitor visitor) {
    if (bytes < 4 && shift) splitIntoBytes();
    for (size_t index = offset >> shift; index < (offset + bytes) >> shift; index++) visitor(records[index]);
  }

 private:
  void splitIntoBytes() {
    records.resize(records.size() * 4);
    for (size_t index = records.size(); index-- > 0;) records[index] = records[index / 4];
    shift = 0;
  }

  std::vector<Record> records;
  unsigned shift = 2;
};

}  // namespace standin
