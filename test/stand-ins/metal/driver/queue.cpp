#include "queue.h"

#include <xmmintrin.h>

#include "foundation.h"
#include "settings.h"

namespace standin {
namespace {

// Gives the CPU an Apple GPU's treatment of subnormals, for as long as it lives.
struct SubnormalFlushing {
  static constexpr unsigned FLUSH_RESULTS = 0x8000, FLUSH_INPUTS = 0x40;
  unsigned previous = _mm_getcsr();

  SubnormalFlushing() {
    if (settings().flushesSubnormals) _mm_setcsr(previous | FLUSH_RESULTS | FLUSH_INPUTS);
  }
  ~SubnormalFlushing() { _mm_setcsr(previous); }
};

}  // namespace

id Device::newCommandQueue() { return isToFail() ? nil : own(makeFrom<Queue>(*this)); }

id Queue::commandBuffer() {
  if (unfinishedCount >= MAX_UNFINISHED) report("over 64 unfinished command buffers, at which Metal blocks");
  if (isToFail()) return nil;
  auto buffer = makeFrom<CommandBuffer>(*this);
  buffer->queue = std::static_pointer_cast<Queue>(shared_from_this());
  unfinishedCount++;
  return autorelease(own(buffer));
}

void CommandBuffer::checkEncodable() const {
  require(state == NotEnqueued, "the command buffer is already committed");
  require(!hasOpenEncoder, "the command buffer has an open encoder");
}

void CommandBuffer::use(const std::shared_ptr<Buffer> &buffer, size_t offset, size_t bytes) {
  checkSameDevice(*buffer);
  buffer->checkRange(offset, bytes);
  buffer->watch(this, offset, bytes);
  buffers.insert(buffer);
}

void CommandBuffer::commit() {
  checkEncodable();
  traceValue("commands", commands.size());
  failure = isToFail() ? "Insufficient Memory" : settings().commandError;
  state = Committed;
  owner->unfinishedCount++;
  queue->committed.push_back(std::static_pointer_cast<CommandBuffer>(shared_from_this()));
}

void CommandBuffer::waitUntilCompleted() {
  require(state != NotEnqueued, "the command buffer is not committed, so this would never return");
  while (state < Completed) {
    std::shared_ptr<CommandBuffer> next = std::move(queue->committed.front());
    queue->committed.pop_front();
    next->run();
  }
}

CommandBuffer::Status CommandBuffer::status() {
  if (state == Scheduled) waitUntilCompleted();
  if (state == Committed) state = Scheduled;
  return state;
}

id CommandBuffer::error() { return state == Failed ? makeError(failure) : nil; }

void CommandBuffer::abandon() {
  if (state == NotEnqueued) finish();
}

void CommandBuffer::run() {
  if (isLossInjected()) failure = "GPU Hang Error";
  try {
    for (auto &buffer : buffers)
      if (buffer->wasChangedByHost()) report("the host wrote to a buffer that unfinished work uses");
    SubnormalFlushing flushing;
    if (failure.empty())
      for (auto &command : commands) command();
  } catch (const Violation &violation) {
    failure = violation.message;
    // Work that was committed behind a failure reads what that never wrote, through no fault of the caller's.
    if (!queue->hasFailed) report(failure);
  }
  queue->hasFailed |= !failure.empty();
  state = failure.empty() ? Completed : Failed;
  owner->unfinishedCount--;
  finish();
}

void CommandBuffer::finish() {
  for (auto &buffer : buffers) buffer->unwatch(this);
  buffers.clear();
  commands.clear();
  queue->unfinishedCount--;
}

void defineQueue() {
  defineClass(Queue::NAME, {method<&Queue::commandBuffer>("commandBuffer")});
  defineClass(CommandBuffer::NAME, {
                                       method<&CommandBuffer::computeEncoder>("computeCommandEncoder"),
                                       method<&CommandBuffer::blitEncoder>("blitCommandEncoder"),
                                       method<&CommandBuffer::commit>("commit"),
                                       method<&CommandBuffer::waitUntilCompleted>("waitUntilCompleted"),
                                       method<&CommandBuffer::status>("status"),
                                       method<&CommandBuffer::error>("error"),
                                   });
}

}  // namespace standin
