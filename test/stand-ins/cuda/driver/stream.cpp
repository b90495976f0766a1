#include "stream.h"

namespace standin {
namespace {

struct Event : Resource {
  static constexpr const char *NAME = "event";
  std::string describe() const override { return text("event %#zx", handle); }

  // Null if there is nothing to wait for: a stream can only be destroyed once it is drained.
  Stream *stream() const {
    auto entry = resources().find(streamHandle);
    return entry == resources().end() ? nullptr : static_cast<Stream *>(entry->second.get());
  }

  uintptr_t streamHandle = 0;
  uint64_t position = 0;
};

}  // namespace

void Stream::enqueue(std::string name, std::vector<Resource *> uses, std::function<void()> work) {
  uses.push_back(this);
  for (Resource *resource : uses) resource->queuedUses++;
  queue.push_back({std::move(name), std::move(uses), std::move(work)});
}

void Stream::runUntil(uint64_t position) {
  for (; finished < position; finished++) {
    Job job = std::move(queue.front());
    queue.pop_front();
    try {
      if (!context->fault) job.work();
    } catch (const Violation &violation) {
      report(job.name, violation);
      context->fault = violation.result;
    }
    for (Resource *resource : job.uses) resource->queuedUses--;
  }
  if (context->fault) throw Refusal{context->fault};
}

// The first poll of unfinished work says so, which catches a caller that ignores the answer. The next one finishes it.
void Stream::poll(uint64_t position) {
  uint64_t polledBefore = polled;
  polled = std::max(polled, position);
  runUntil(std::min(position, polledBefore));
  if (finished < position) throw Refusal{CUDA_ERROR_NOT_READY};
}

Stream &lookUpStream(CUstream handle) {
  currentContext();
  if (!handle || handle == CU_STREAM_LEGACY || handle == CU_STREAM_PER_THREAD) {
    throw Violation{CUDA_ERROR_INVALID_HANDLE, "the default stream is not to be used"};
  }
  return lookUp<Stream>(handle);
}

}  // namespace standin

using namespace standin;

CUresult cuStreamCreate(CUstream *result, unsigned flags) {
  return call(__func__, text("flags=%u", flags), [&] {
    require(flags <= CU_STREAM_NON_BLOCKING, "unknown flags");
    giveHandle(result, create<Stream>());
  });
}

CUresult cuStreamSynchronize(CUstream handle) {
  return call(__func__, text("stream=%p", handle), [&] {
    Stream &stream = lookUpStream(handle);
    stream.runUntil(stream.end());
  });
}

CUresult cuStreamQuery(CUstream handle) {
  return call(__func__, text("stream=%p", handle), [&] {
    Stream &stream = lookUpStream(handle);
    stream.poll(stream.end());
  });
}

CUresult cuStreamDestroy(CUstream handle) {
  return call(__func__, text("stream=%p", handle), [&] {
    Stream &stream = lookUpStream(handle);
    if (!stream.users.empty())
      throw Violation{CUDA_ERROR_ILLEGAL_STATE, (*stream.users.begin())->describe() + " is still set to this stream"};
    destroy(stream);
  });
}

CUresult cuEventCreate(CUevent *result, unsigned flags) {
  return call(__func__, text("flags=%u", flags), [&] {
    require(!(flags & ~(CU_EVENT_BLOCKING_SYNC | CU_EVENT_DISABLE_TIMING)), "unknown flags");
    giveHandle(result, create<Event>());
  });
}

CUresult cuEventRecord(CUevent handle, CUstream streamHandle) {
  return call(__func__, text("event=%p stream=%p", handle, streamHandle), [&] {
    Event &event = lookUp<Event>(handle);
    Stream &stream = lookUpStream(streamHandle);
    event.streamHandle = stream.handle;
    event.position = stream.end();
  });
}

CUresult cuEventSynchronize(CUevent handle) {
  return call(__func__, text("event=%p", handle), [&] {
    Event &event = lookUp<Event>(handle);
    if (Stream *stream = event.stream()) stream->runUntil(event.position);
  });
}

CUresult cuEventQuery(CUevent handle) {
  return call(__func__, text("event=%p", handle), [&] {
    Event &event = lookUp<Event>(handle);
    if (Stream *stream = event.stream()) stream->poll(event.position);
  });
}

CUresult cuEventDestroy(CUevent handle) {
  return call(__func__, text("event=%p", handle), [&] { destroy(lookUp<Event>(handle)); });
}
