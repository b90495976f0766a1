// Communicators and groups.
#include "communicator.h"

#include <unistd.h>

#include <cstring>
#include <thread>
#include <utility>

namespace standin {
namespace {

constexpr unsigned SERVICE_MICROSECONDS = 1000;

struct Group {
  int depth = 0;
  ncclResult_t failure = ncclSuccess;
  const void *communicator = nullptr;
  cudaStream_t stream = nullptr;
  std::vector<Operation> operations;
};
thread_local Group group;

void requireNoGroup() {
  if (group.depth) throw Violation{CUDA_ERROR_ILLEGAL_STATE, "a group has been started and not ended"};
}

// A GPU gets on with its work while the host does other things, such as waiting in MPI for a rank that waits for this GPU.
void serveWhileLive(uintptr_t handle) {
  for (;; usleep(SERVICE_MICROSECONDS)) {
    std::lock_guard<std::mutex> lock(driverLock());
    auto entry = resources().find(handle);
    if (entry == resources().end()) return;
    static_cast<Communicator &>(*entry->second).serve();
  }
}

// The last byte shows whether all of the id has arrived.
constexpr char ID_END = '$';

}  // namespace

ncclResult_t ncclResultOf(CUresult result) {
  switch (result) {
    case CUDA_SUCCESS: return ncclSuccess;
    case CUDA_ERROR_INVALID_VALUE:
    case CUDA_ERROR_INVALID_HANDLE: return ncclInvalidArgument;
    case CUDA_ERROR_ILLEGAL_STATE: return ncclInvalidUsage;
    case CUDA_ERROR_LAUNCH_TIMEOUT: return ncclRemoteError;
    default: return ncclUnhandledCudaError;
  }
}

// Between two ranks, collective calls pair up in order, and so do sends and receives.
void Communicator::address(Operation &operation) {
  auto next = [&](const char *side, int from, int to) {
    std::string channel = text("%s-%d-%d", operation.isCollective ? "collective" : "message", from, to);
    return channel + text("-%lu", messageCounts[side + channel]++);
  };
  for (auto &message : operation.outgoing) message.file = next("out", meeting.rank, message.peer);
  for (auto &message : operation.incoming) message.file = next("in", message.peer, meeting.rank);
}

void Communicator::enqueue(Stream &stream, std::vector<Operation> operations) {
  require(!streamHandle || streamHandle == stream.handle, "the stand-in keeps a communicator to one stream");
  std::vector<Resource *> uses{this};
  for (Operation &operation : operations) {
    for (const Operation &other : operations) {
      bool clashes = operation.writes.overlaps(other.reads) || operation.writes.overlaps(other.writes);
      require(&other == &operation || !clashes, "one call of the group writes what another uses");
    }
    for (const Span &span : {operation.reads, operation.writes}) {
      // Looked up afresh, since it may have been freed before the group ended.
      if (span.bytes) uses.push_back(&requireRange(span.address, span.bytes, CUDA_ERROR_INVALID_VALUE, "a buffer"));
    }
  }
  for (Operation &operation : operations) address(operation);
  std::string name = operations.size() == 1 ? operations[0].name : "a group of NCCL's calls";
  stream.enqueueWaiting(name, uses, [this, operations = std::move(operations)]() mutable {
    bool areOver = true;
    for (Operation &operation : operations) areOver &= operation.attempt(meeting);
    if (areOver) jobEnds.pop_front();
    return areOver;
  });
  streamHandle = stream.handle;
  jobEnds.push_back(stream.end());
}

void Communicator::serve() {
  if (jobEnds.empty() || context->fault || !meeting.wasNudged()) return;
  findStream(streamHandle)->advance(jobEnds.front());
}

void submit(Communicator &communicator, cudaStream_t stream, Operation operation) {
  Stream &found = lookUpStream(stream);
  if (!group.depth) return communicator.enqueue(found, {std::move(operation)});
  const void *handle = reinterpret_cast<const void *>(communicator.handle);
  require(group.operations.empty() || (group.communicator == handle && group.stream == stream),
          "the stand-in keeps a group to one communicator and one stream");
  group.communicator = handle;
  group.stream = stream;
  group.operations.push_back(std::move(operation));
}

void spoilGroup(ncclResult_t result) {
  if (group.depth) group.failure = result;
}

}  // namespace standin

using namespace standin;

ncclResult_t ncclGetVersion(int *version) {
  return ncclCall(__func__, "", [&] { *version = NCCL_VERSION_CODE; });
}

ncclResult_t ncclGetUniqueId(ncclUniqueId *id) {
  return ncclCall(__func__, "", [&] {
    *id = {};
    std::strcpy(id->internal, Meeting::arrange().c_str());
    id->internal[NCCL_UNIQUE_ID_BYTES - 1] = ID_END;
  });
}

ncclResult_t ncclCommInitRank(ncclComm_t *result, int size, ncclUniqueId id, int rank) {
  return ncclCall(__func__, text("rank=%d size=%d", rank, size), [&] {
    requireNoGroup();
    require(rank >= 0 && rank < size, "the rank is not below the number of ranks");
    require(std::exchange(id.internal[NCCL_UNIQUE_ID_BYTES - 1], 0) == ID_END, "the id is not whole");
    Communicator &communicator = create<Communicator>(id.internal, rank, size, currentContext().device);
    giveHandle(result, communicator);
    std::thread(serveWhileLive, communicator.handle).detach();
  });
}

// NCCL's manual makes this a collective call of the ranks on one machine.
ncclResult_t ncclCommDestroy(ncclComm_t handle) {
  return ncclCall(__func__, "", [&] {
    Communicator &communicator = lookUp<Communicator>(handle);
    requireNoGroup();
    communicator.requireIdle();
    communicator.meeting.adjourn();
    destroy(communicator);
  });
}

// It works in a context that has faulted too.
ncclResult_t ncclCommAbort(ncclComm_t handle) {
  return ncclCall(__func__, "", [&] {
    Communicator &communicator = lookUpAnywhere<Communicator>(handle);
    if (!communicator.context->fault || !communicator.queuedUses) destroy(communicator);
  });
}

ncclResult_t ncclGroupStart() {
  return ncclCall(__func__, "", [&] { group.depth++; });
}

// Even if it fails, the group is over.
ncclResult_t ncclGroupEnd() {
  bool wasOpen = group.depth > 0;
  Group ended = wasOpen && --group.depth == 0 ? std::exchange(group, {}) : Group{};
  ncclResult_t result = ncclCall(__func__, "", [&] {
    if (!wasOpen) throw Violation{CUDA_ERROR_ILLEGAL_STATE, "no group has been started"};
    if (ended.failure || ended.operations.empty()) return;
    lookUp<Communicator>(ended.communicator).enqueue(lookUpStream(ended.stream), std::move(ended.operations));
  });
  return result ? result : ended.failure;
}
