// What JavaScript cannot do for itself. `../src/addon.ts` documents each function.
#include <dlfcn.h>
#include <napi.h>

#include <algorithm>
#include <cstring>
#include <memory>

#include "foreign-calls.h"
#include "host-memory.h"
#include "queue.h"
#include "weak-handles.h"

namespace {

constexpr size_t kArgumentSlots = 1024;
constexpr uint64_t kCopyPiece = 512 << 10;

// One for each copy of the library on each thread. The queue comes last, so that it stops before its memory goes.
struct State {
  napi_env env;
  WeakHandles handles;
  HostMemory memory;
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

Napi::Value watch(Call call) { return Napi::Number::New(call.Env(), stateOf(call).handles.watch(call.Env(), call[0])); }

Napi::Value forget(Call call) {
  const napi_value object = stateOf(call).handles.forget(call.Env(), integer(call[0]));
  return object ? Napi::Value(call.Env(), object) : call.Env().Undefined();
}

Napi::Value sweep(Call call) {
  const auto dead = stateOf(call).handles.sweep(call.Env());
  auto handles = Napi::Uint32Array::New(call.Env(), dead.size());
  if (!handles.IsEmpty()) std::copy(dead.begin(), dead.end(), handles.Data());
  return handles;
}

Napi::Value allocate(Call call) { return address(call, stateOf(call).memory.allocate(integer(call[0]))); }
void release(Call call) { stateOf(call).memory.release(pointer(call[0])); }

void preferHugePages(Call call) { HostMemory::preferHugePages(pointer(call[0]), integer(call[1])); }

Napi::Value addressOf(Call call) {
  void* data = nullptr;
  napi_get_typedarray_info(call.Env(), call[0], nullptr, nullptr, &data, nullptr, nullptr);
  return address(call, data);
}

Napi::Value libraryAt(Call call) {
  Dl_info info;
  if (!dladdr(pointer(call[0]), &info)) return call.Env().Undefined();
  return Napi::String::New(call.Env(), info.dli_fname);
}

void stopQueue(State* state) { state->queue.reset(); }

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
  state.queue->submit(reinterpret_cast<Queue::Task>(slots[0]), slots[1], slots + 4, slots[2], slots[3]);
}

void submitCalls(Call call) {
  const auto words = call[0].As<Napi::Float64Array>();
  stateOf(call).queue->submit(foreign::performRun, integer(call[1]), reinterpret_cast<const uint64_t*>(words.Data()),
                              words.ElementLength(), call[2].As<Napi::Boolean>());
}

void callAlone(Call call) {
  const auto words = call[0].As<Napi::Float64Array>();
  stateOf(call).queue->standAside([&] { foreign::performAlone(words.Data(), integer(call[1])); });
}

void copyPiece(const void* arguments, int64_t piece) {
  const auto* slots = static_cast<const uint64_t*>(arguments);
  const uint64_t offset = piece * kCopyPiece;
  memcpy(reinterpret_cast<char*>(slots[0]) + offset, reinterpret_cast<const char*>(slots[1]) + offset,
         std::min(kCopyPiece, slots[2] - offset));
}

void copy(Call call) {
  const uint64_t slots[] = {uint64_t(integer(call[0])), uint64_t(integer(call[1])), uint64_t(integer(call[2]))};
  const int64_t pieces = (slots[2] + kCopyPiece - 1) / kCopyPiece;
  stateOf(call).queue->submit(copyPiece, pieces, slots, 3, pieces == 1);
}

void mark(Call call) {
  State& state = stateOf(call);
  if (state.markersAwaited++ == 0) state.onMarker.Ref(call.Env());
  state.queue->mark();
}

void drain(Call call) { stateOf(call).queue->drain(); }
Napi::Value isIdle(Call call) { return Napi::Boolean::New(call.Env(), stateOf(call).queue->isIdle()); }
void stop(Call call) { stopQueue(&stateOf(call)); }

Napi::Value create(Call call) {
  Napi::Env env = call.Env();
  auto exports = Napi::Object::New(env);
  auto* state = new State();
  state->env = env;
  env.AddCleanupHook(
      [](State* ended) {
        ended->handles.clear(ended->env);
        delete ended;
      },
      state);
  exports["watch"] = Napi::Function::New<watch>(env, "watch", state);
  exports["forget"] = Napi::Function::New<forget>(env, "forget", state);
  exports["sweep"] = Napi::Function::New<sweep>(env, "sweep", state);
  exports["allocate"] = Napi::Function::New<allocate>(env, "allocate", state);
  exports["release"] = Napi::Function::New<release>(env, "release", state);
  exports["preferHugePages"] = Napi::Function::New<preferHugePages>(env, "preferHugePages", state);
  exports["addressOf"] = Napi::Function::New<addressOf>(env, "addressOf", state);
  exports["libraryAt"] = Napi::Function::New<libraryAt>(env, "libraryAt", state);
  exports["start"] = Napi::Function::New<start>(env, "start", state);
  exports["submit"] = Napi::Function::New<submit>(env, "submit", state);
  exports["submitCalls"] = Napi::Function::New<submitCalls>(env, "submitCalls", state);
  exports["callAlone"] = Napi::Function::New<callAlone>(env, "callAlone", state);
  exports["copy"] = Napi::Function::New<copy>(env, "copy", state);
  exports["mark"] = Napi::Function::New<mark>(env, "mark", state);
  exports["drain"] = Napi::Function::New<drain>(env, "drain", state);
  exports["isIdle"] = Napi::Function::New<isIdle>(env, "isIdle", state);
  exports["stop"] = Napi::Function::New<stop>(env, "stop", state);
  return exports;
}

Napi::Object initialise(Napi::Env env, Napi::Object exports) {
  exports["create"] = Napi::Function::New<create>(env, "create");
  return exports;
}

}  // namespace

NODE_API_MODULE(lanewise, initialise)
