// The calls that move data.
#include <cstring>

#include "communicator.h"

namespace standin {
namespace {

using Parts = std::vector<std::string>;

// The terms are the same on every rank that takes part.
template <class Build>
ncclResult_t transfer(const char *name, const std::string &terms, const std::string &more, ncclComm_t handle,
                      cudaStream_t stream, Build build) {
  ncclResult_t result = ncclCall(name, terms + more + text(" stream=%p", stream), [&] {
    Communicator &communicator = lookUp<Communicator>(handle);
    Operation operation;
    operation.name = name;
    operation.terms = name + (" " + terms);
    build(operation, communicator.meeting.rank, communicator.meeting.size);
    submit(communicator, stream, std::move(operation));
  });
  if (result) spoilGroup(result);
  return result;
}

std::string termsOf(size_t count, ncclDataType_t type) { return text("count=%zu type=%d", count, type); }

size_t bytesOf(ncclDataType_t type) {
  switch (type) {
    case ncclInt8:
    case ncclUint8: return 1;
    case ncclInt32:
    case ncclFloat32: return 4;
    case ncclInt64:
    case ncclFloat64: return 8;
    default: throw Violation{CUDA_ERROR_INVALID_VALUE, text("the stand-in has no type %d", type)};
  }
}

Span spanAt(const void *pointer, size_t count, ncclDataType_t type, const char *role) {
  uint64_t address = reinterpret_cast<uint64_t>(pointer);
  require(count > 0 && count < 1ull << 48, "the count is zero, or absurd");
  Allocation &allocation = requireRange(address, count * bytesOf(type), CUDA_ERROR_INVALID_VALUE, role);
  require(allocation.kind == Allocation::DEVICE, "pinned memory was given where device memory belongs");
  require(address % bytesOf(type) == 0, "a buffer is misaligned");
  requireCurrent(allocation);
  return {&allocation, address, count * bytesOf(type)};
}

// The two buffers may overlap only if the smaller is this block of the larger.
void requireApartOrInPlace(const Span &part, const Span &whole, int block) {
  require(!part.overlaps(whole) || part.address == whole.block(block, part.bytes).address,
          "the buffers overlap, but not as an operation in place needs");
}

// Every rank hears from every rank, itself included, so each sees any terms that differ.
template <class SourceFor>
void tellAll(Operation &operation, int size, SourceFor sourceFor) {
  for (int peer = 0; peer < size; peer++) {
    operation.outgoing.push_back({peer, sourceFor(peer)});
    operation.incoming.push_back({peer});
  }
}

// From the last rank to the first, since NCCL promises no order.
template <class Number>
void sum(const Span &target, const Parts &parts) {
  std::memcpy(target.data(), parts.back().data(), target.bytes);
  Number *totals = reinterpret_cast<Number *>(target.data());
  for (auto part = parts.rbegin() + 1; part != parts.rend(); ++part) {
    for (size_t at = 0; at < target.bytes / sizeof(Number); at++) {
      Number term;
      std::memcpy(&term, part->data() + at * sizeof term, sizeof term);
      totals[at] += term;
    }
  }
}

void finishBySumming(Operation &operation, ncclDataType_t type, ncclRedOp_t reduction) {
  require(reduction == ncclSum && bytesOf(type) > 1, "the stand-in reduces only by sums, of 32 or 64 bits");
  auto add = type == ncclFloat32   ? sum<float>
             : type == ncclFloat64 ? sum<double>
             : type == ncclInt32   ? sum<uint32_t>
                                   : sum<uint64_t>;
  operation.finish = [add, target = operation.writes](const Parts &parts) { add(target, parts); };
}

void finishByJoining(Operation &operation) {
  operation.finish = [target = operation.writes](const Parts &parts) {
    char *next = target.data();
    for (const std::string &part : parts) next += part.copy(next, part.size());
  };
}

void makePointToPoint(Operation &operation, const std::string &terms, int peer, int size) {
  require(peer >= 0 && peer < size, "the peer is not a rank");
  operation.isCollective = false;
  operation.terms = terms;
}

}  // namespace
}  // namespace standin

using namespace standin;

ncclResult_t ncclAllReduce(const void *from, void *to, size_t count, ncclDataType_t type, ncclRedOp_t reduction,
                           ncclComm_t handle, cudaStream_t stream) {
  std::string terms = termsOf(count, type) + text(" op=%d", reduction);
  return transfer(__func__, terms, "", handle, stream, [&](Operation &operation, int, int size) {
    operation.reads = spanAt(from, count, type, "sendbuff");
    operation.writes = spanAt(to, count, type, "recvbuff");
    requireApartOrInPlace(operation.reads, operation.writes, 0);
    tellAll(operation, size, [&](int) { return operation.reads; });
    finishBySumming(operation, type, reduction);
  });
}

ncclResult_t ncclReduceScatter(const void *from, void *to, size_t count, ncclDataType_t type, ncclRedOp_t reduction,
                               ncclComm_t handle, cudaStream_t stream) {
  std::string terms = termsOf(count, type) + text(" op=%d", reduction);
  return transfer(__func__, terms, "", handle, stream, [&](Operation &operation, int rank, int size) {
    operation.reads = spanAt(from, count * size, type, "sendbuff");
    operation.writes = spanAt(to, count, type, "recvbuff");
    requireApartOrInPlace(operation.writes, operation.reads, rank);
    tellAll(operation, size, [&](int peer) { return operation.reads.block(peer, operation.writes.bytes); });
    finishBySumming(operation, type, reduction);
  });
}

ncclResult_t ncclBroadcast(const void *from, void *to, size_t count, ncclDataType_t type, int root, ncclComm_t handle,
                           cudaStream_t stream) {
  std::string terms = termsOf(count, type) + text(" root=%d", root);
  return transfer(__func__, terms, "", handle, stream, [&](Operation &operation, int rank, int size) {
    require(root >= 0 && root < size, "the root is not a rank");
    if (rank == root) operation.reads = spanAt(from, count, type, "sendbuff");
    operation.writes = spanAt(to, count, type, "recvbuff");
    requireApartOrInPlace(operation.reads, operation.writes, 0);
    tellAll(operation, size, [&](int) { return operation.reads; });
    finishByJoining(operation);
  });
}

ncclResult_t ncclAllGather(const void *from, void *to, size_t count, ncclDataType_t type, ncclComm_t handle,
                           cudaStream_t stream) {
  return transfer(__func__, termsOf(count, type), "", handle, stream, [&](Operation &operation, int rank, int size) {
    operation.reads = spanAt(from, count, type, "sendbuff");
    operation.writes = spanAt(to, count * size, type, "recvbuff");
    requireApartOrInPlace(operation.reads, operation.writes, rank);
    tellAll(operation, size, [&](int) { return operation.reads; });
    finishByJoining(operation);
  });
}

ncclResult_t ncclSend(const void *from, size_t count, ncclDataType_t type, int peer, ncclComm_t handle,
                      cudaStream_t stream) {
  std::string terms = termsOf(count, type);
  return transfer(__func__, terms, text(" peer=%d", peer), handle, stream, [&](Operation &operation, int, int size) {
    makePointToPoint(operation, terms, peer, size);
    operation.reads = spanAt(from, count, type, "sendbuff");
    operation.outgoing = {{peer, operation.reads}};
  });
}

ncclResult_t ncclRecv(void *to, size_t count, ncclDataType_t type, int peer, ncclComm_t handle, cudaStream_t stream) {
  std::string terms = termsOf(count, type);
  return transfer(__func__, terms, text(" peer=%d", peer), handle, stream, [&](Operation &operation, int, int size) {
    makePointToPoint(operation, terms, peer, size);
    operation.writes = spanAt(to, count, type, "recvbuff");
    operation.incoming = {{peer}};
    finishByJoining(operation);
  });
}
