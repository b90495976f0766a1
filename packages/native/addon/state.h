// What every function of the addon starts from.
#pragma once

#include <napi.h>

#include <atomic>
#include <deque>
#include <memory>

#include "foreign-function.h"
#include "host-memory.h"
#include "last-calls.h"
#include "queue.h"
#include "weak-handles.h"

namespace {

// One for each copy of the library on each thread. The queue comes last, so that it stops before its memory goes.
struct State {
  napi_env env;
  WeakHandles handles;
  std::deque<ForeignFunction> functions;
  HostMemory memory;
  LastCalls lastCalls;
  std::atomic<size_t> stagedBytes{0};
  Napi::Reference<Napi::ArrayBuffer> argumentBuffer;
  const uint64_t* arguments = nullptr;
  Napi::ThreadSafeFunction onMarker;
  int markersAwaited = 0;
  std::unique_ptr<Queue> queue;
};

using Call = const Napi::CallbackInfo&;

State& stateOf(Call call) { return *static_cast<State*>(call.Data()); }
int64_t integer(Napi::Value value) { return value.As<Napi::Number>().Int64Value(); }
void* pointer(Napi::Value value) { return reinterpret_cast<void*>(integer(value)); }
Napi::Value address(Call call, const void* at) { return Napi::Number::New(call.Env(), reinterpret_cast<uintptr_t>(at)); }

}  // namespace
