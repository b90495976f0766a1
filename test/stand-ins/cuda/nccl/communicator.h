#pragma once
#include <nccl.h>

#include "../driver/stream.h"
#include "operation.h"

namespace standin {

class Communicator : public Resource {
 public:
  static constexpr const char *NAME = "communicator";
  std::string describe() const override { return text("communicator %#zx", handle); }

  Communicator(const std::string &id, int rank, int size, int device) : meeting(id, rank, size, device) {}

  // Queues operations that go on at once, as one job.
  void enqueue(Stream &stream, std::vector<Operation> operations);
  // Runs the stream as far as the oldest unfinished job, if another rank is waiting for this one.
  void serve();

  const Meeting meeting;

 private:
  void address(Operation &operation);

  std::map<std::string, uint64_t> messageCounts;
  uintptr_t streamHandle = 0;
  std::deque<uint64_t> jobEnds;
};

// Queues an operation, or keeps it for the end of the thread's group.
void submit(Communicator &communicator, cudaStream_t stream, Operation operation);

// Makes the end of the thread's group, if it is in one, fail and queue nothing.
void spoilGroup(ncclResult_t result);

ncclResult_t ncclResultOf(CUresult result);

template <class Body>
ncclResult_t ncclCall(const char *name, const std::string &arguments, Body body) {
  return ncclResultOf(call(name, arguments, body));
}

}  // namespace standin
