// The queue, for JavaScript.
#pragma once

#include <algorithm>
#include <cstring>

#include "foreign-calls.h"
#include "state.h"

namespace {

constexpr size_t kArgumentSlots = 1024;
constexpr uint64_t kCopyPiece = 512 << 10;

void stopQueue(State* state) { state->queue->stop(); }

Napi::Value start(Call call) {
  State* state = &stateOf(call);
  state->onMarker = Napi::ThreadSafeFunction::New(call.Env(), call[1].As<Napi::Function>(), "lanewise", 0, 1);
  state->onMarker.Unref(call.Env());
  // Hooks run last first: this one must stop the threads while they can still call `onMarker`.
  call.Env().AddCleanupHook(stopQueue, state);
  state->queue = std::make_unique<Queue>(integer(call[0]), [state] {
    state->onMarker.NonBlockingCall([state](Napi::Env env, Napi::Function callback) {
      if (--state->markersAwaited == 0) state->onMarker.Unref(env);
      callback.Call({});
    });
  });
  auto buffer = Napi::ArrayBuffer::New(call.Env(), kArgumentSlots * sizeof(uint64_t));
  state->argumentBuffer = Napi::Persistent(buffer);
  state->arguments = static_cast<uint64_t*>(buffer.Data());
  return buffer;
}

// The job's description travels in the first slots, which is cheaper than four JavaScript arguments.
void submit(Call call) {
  State& state = stateOf(call);
  const uint64_t* slots = state.arguments;
  state.queue->submit(reinterpret_cast<Queue::Task>(slots[0]), slots[1], slots + 4, slots[2], Queue::Manner(slots[3]));
}

void submitCalls(Call call) {
  const auto words = call[0].As<Napi::Float64Array>();
  auto manner = Queue::Manner(integer(call[2]));
  // Another queue's calls may hold every seat, and this thread must not wait for one.
  if (manner == Queue::Manner::kSmall && Queue::inProcess() > 1) manner = Queue::Manner::kShared;
  const bool isAlone = manner == Queue::Manner::kAlone;
  stateOf(call).queue->submit(isAlone ? foreign::performAlone : foreign::performRun, isAlone ? 1 : integer(call[1]),
                              reinterpret_cast<const uint64_t*>(words.Data()), words.ElementLength(), manner);
}

void callNow(Call call) { foreign::makeCalls(call[0].As<Napi::Float64Array>().Data(), 0); }

void copyPiece(const void* arguments, int64_t piece) {
  const auto* slots = static_cast<const uint64_t*>(arguments);
  const uint64_t offset = piece * kCopyPiece;
  memcpy(reinterpret_cast<char*>(slots[0]) + offset, reinterpret_cast<const char*>(slots[1]) + offset,
         std::min(kCopyPiece, slots[2] - offset));
}

void queueCopy(Queue& queue, void* to, void* from, uint64_t bytes, std::shared_ptr<void> held = nullptr) {
  const uint64_t slots[] = {reinterpret_cast<uintptr_t>(to), reinterpret_cast<uintptr_t>(from), bytes};
  const int64_t pieces = (bytes + kCopyPiece - 1) / kCopyPiece;
  queue.submit(copyPiece, pieces, slots, 3, pieces == 1 ? Queue::Manner::kSmall : Queue::Manner::kShared, std::move(held));
}

void copy(Call call) { queueCopy(*stateOf(call).queue, pointer(call[0]), pointer(call[1]), integer(call[2])); }

Napi::Value stage(Call call) {
  State& state = stateOf(call);
  const size_t bytes = integer(call[2]);
  const bool hasRoom = state.stagedBytes + bytes <= size_t(integer(call[3]));
  const auto staged = hasRoom ? HostMemory::lend(bytes, state.stagedBytes) : nullptr;
  if (staged) queueCopy(*state.queue, pointer(call[0]), memcpy(staged.get(), pointer(call[1]), bytes), bytes, staged);
  return Napi::Boolean::New(call.Env(), staged != nullptr);
}

void mark(Call call) {
  State& state = stateOf(call);
  if (state.markersAwaited++ == 0) state.onMarker.Ref(call.Env());
  state.queue->mark();
}

void drain(Call call) { stateOf(call).queue->drain(); }
Napi::Value drainBriefly(Call call) { return Napi::Boolean::New(call.Env(), stateOf(call).queue->drainBriefly()); }
void delegate(Call call) { stateOf(call).queue->delegate(); }
Napi::Value isOnlyQueue(Call call) { return Napi::Boolean::New(call.Env(), Queue::inProcess() == 1); }
Napi::Value isIdle(Call call) { return Napi::Boolean::New(call.Env(), stateOf(call).queue->isIdle()); }
void resize(Call call) { stateOf(call).queue->resize(integer(call[0])); }
void stop(Call call) { stopQueue(&stateOf(call)); }

}  // namespace
