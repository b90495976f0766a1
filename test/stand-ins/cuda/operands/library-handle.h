#pragma once
#include "../driver/stream.h"
#include "operand.h"

namespace standin {

// All that one call touches. `scratch` is left as poison.
struct Access {
  std::vector<Operand> reads, writes, scratch;
};

// A handle or a plan, which queues work on the stream that it is set to.
class LibraryHandle : public Resource {
 public:
  void setStream(Stream *next);
  void close();
  // Checks the operands now, and runs `work` for each batch entry when the stream gets there.
  void enqueue(const char *name, Access access, int64_t batches, std::function<void(int64_t)> work);

 private:
  Stream *stream = nullptr;
};

// Matrices of one layout, wherever an array of pointers in device memory says. Queued work may still be filling that
// array, so they can be checked only when their own work runs.
struct Scattered {
  Scattered(Operand layout, int64_t batches)
      : layout(layout), pointers(vectorAt(layout.name, Type::POINTER, (void *)layout.address, 1).packed(batches)) {}
  Operand operator[](int64_t batch) const;

  Operand layout, pointers;
};

// No matrix of `outputs` may overlap another, or one of `inputs`.
void requireSeparate(const std::vector<Scattered> &outputs, const std::vector<Scattered> &inputs);

}  // namespace standin
