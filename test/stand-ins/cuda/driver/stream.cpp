#include "stream.h"

#include <unistd.h>

namespace standin {
namespace {

struct Event : Resource {
  static constexpr const char *NAME = "event";
  std::string describe() const override { return text("event %#zx", handle); }

  Stream *stream() const { return findStream(streamHandle); }

  uintptr_t streamHandle = 0;
  uint64_t position = 0;
  Positions awaited;
};

constexpr unsigned RETRY_MICROSECONDS = 200;

}  // namespace

Stream *findStream(uintptr_t handle) {
  auto entry = resources().find(handle);
  return entry == resources().end() ? nullptr : static_cast<Stream *>(entry->second.get());
}

void Stream::enqueue(std::string name, std::vector<Resource *> uses, std::function<void()> work) {
  enqueueWaiting(std::move(name), std::move(uses), [work = std::move(work)] {
    work();
    return true;
  });
}

void Stream::enqueueWaiting(std::string name, std::vector<Resource *> uses, std::function<bool()> attempt) {
  for (Resource *resource : uses) requireAfter(resource->lastPeerCopies, *resource);
  uses.push_back(this);
  for (Resource *resource : uses) {
    resource->queuedUses++;
    resource->lastUses[handle] = end() + 1;
  }
  queue.push_back({std::move(name), std::move(uses), std::move(attempt)});
}

void Stream::requireAfter(const Positions &positions, const Resource &shared) const {
  for (auto [otherHandle, position] : positions) {
    Stream *other = findStream(otherHandle);
    if (!other || other == this || other->finished >= position) continue;
    if (auto known = awaited.find(otherHandle); known != awaited.end() && known->second >= position) continue;
    throw Violation{CUDA_ERROR_ILLEGAL_STATE, describe() + " has not waited for " + other->describe() + ", where " +
                                                  other->queue[position - other->finished - 1].name + " uses " +
                                                  shared.describe()};
  }
}

bool Stream::advance(uint64_t position) {
  ContextScope scope(context);
  for (; finished < position; finished++) {
    Job &job = queue.front();
    try {
      if (!context->fault && !job.attempt()) return false;
    } catch (const Violation &violation) {
      report(job.name, violation);
      context->fault = violation.result;
    }
    for (Resource *resource : job.uses) resource->queuedUses--;
    queue.pop_front();
  }
  return true;
}

void Stream::runUntil(uint64_t position) {
  while (!advance(position)) usleep(RETRY_MICROSECONDS);
  if (context->fault) throw Refusal{context->fault};
}

// The first poll of unfinished work says so, which catches a caller that ignores the answer. The next one finishes it.
void Stream::poll(uint64_t position) {
  uint64_t polledBefore = polled;
  polled = std::max(polled, position);
  advance(std::min(position, polledBefore));
  if (context->fault) throw Refusal{context->fault};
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
    event.awaited = stream.awaited;
    event.awaited[stream.handle] = stream.end();
  });
}

// A fault in the other stream does not spread to this one, since CUDA does not promise that it would.
CUresult cuStreamWaitEvent(CUstream streamHandle, CUevent handle, unsigned flags) {
  const char *name = __func__;
  return call(name, text("event=%p stream=%p", handle, streamHandle), [&] {
    Stream &stream = lookUpStream(streamHandle);
    Event &event = lookUpAnywhere<Event>(handle);
    require(flags == CU_EVENT_WAIT_DEFAULT, "unknown flags");
    require(event.streamHandle, "the event has not been recorded, so nothing would be waited for");
    for (auto [other, position] : event.awaited) stream.awaited[other] = std::max(stream.awaited[other], position);
    stream.enqueueWaiting(name, {}, [otherHandle = event.streamHandle, position = event.position] {
      Stream *other = findStream(otherHandle);
      return !other || other->advance(position);
    });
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
