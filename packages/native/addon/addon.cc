// What JavaScript cannot do for itself. `../src/addon.ts` documents each function.
#include <dlfcn.h>
#include <napi.h>

#include <algorithm>
#include <cstring>
#include <deque>
#include <memory>
#include <mutex>
#include <set>

#include "foreign-calls.h"
#include "foreign-function.h"
#include "host-memory.h"
#include "last-calls.h"
#include "queue.h"
#include "weak-handles.h"

namespace {

constexpr size_t kArgumentSlots = 1024;
constexpr uint64_t kCopyPiece = 512 << 10;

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

Napi::Value bytesInProcess(Call call) { return Napi::Number::New(call.Env(), HostMemory::bytesInProcess()); }
void trimHeap(Call) { HostMemory::trimHeap(); }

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

// Nothing is ever closed, since our threads and a library's own may run its code until the process ends.
Napi::Value openLibrary(Call call) {
  void* library = dlopen(call[0].As<Napi::String>().Utf8Value().c_str(), RTLD_NOW | RTLD_LOCAL);
  if (library) return Napi::BigInt::New(call.Env(), uint64_t(library));
  const char* reason = dlerror();
  return Napi::String::New(call.Env(), reason ? reason : "it cannot be opened");
}

Napi::Value symbol(Call call) {
  bool isExact = false;
  auto* library = reinterpret_cast<void*>(call[0].As<Napi::BigInt>().Uint64Value(&isExact));
  return address(call, dlsym(library, call[1].As<Napi::String>().Utf8Value().c_str()));
}

Napi::Value bind(Call call) {
  auto& function = stateOf(call).functions.emplace_back(integer(call[0]), call[1].As<Napi::String>().Utf8Value());
  napi_value bound = nullptr;
  napi_create_function(call.Env(), nullptr, 0, ForeignFunction::call, &function, &bound);
  return {call.Env(), bound};
}

Napi::Value view(Call call) { return Napi::ArrayBuffer::New(call.Env(), pointer(call[0]), integer(call[1])); }
Napi::Value textAt(Call call) { return Napi::String::New(call.Env(), static_cast<const char*>(pointer(call[0]))); }

// A handler for a library that reports by calling back. The record has a function that gives 0 for a failure, one that
// describes it, and room for the first description.
void noteFailure(void* report, uint64_t* record) {
  if (record[2] || reinterpret_cast<int (*)(void*)>(record[0])(report) != 0) return;
  record[2] = reinterpret_cast<uint64_t (*)(void*)>(record[1])(report);
}

void callOnce(Call call) {
  static auto* mutex = new std::mutex();
  static auto* called = new std::set<void*>();
  const std::lock_guard lock(*mutex);
  if (called->insert(pointer(call[0])).second) reinterpret_cast<void (*)()>(pointer(call[0]))();
}

void addLastCall(Call call) {
  const auto words = call[2].As<Napi::BigUint64Array>();
  stateOf(call).lastCalls.add(integer(call[0]), integer(call[1]), words.Data(), words.ElementLength());
}

Napi::Value beginCalls(Call call) {
  const auto first = call[1].As<Napi::BigUint64Array>(), last = call[2].As<Napi::BigUint64Array>();
  if (!first.Data() || !last.Data()) return {};
  return Napi::BigInt::New(call.Env(), stateOf(call).lastCalls.begin(integer(call[0]), first.Data(), first.ElementLength(),
                                                                     last.Data(), last.ElementLength()));
}

Napi::Value expectHandle(Call call) {
  const auto words = call[2].As<Napi::BigUint64Array>();
  return address(call, stateOf(call).lastCalls.expect(integer(call[0]), integer(call[1]), words.Data(), words.ElementLength()));
}

Napi::Value settleHandle(Call call) {
  return Napi::BigInt::New(call.Env(), stateOf(call).lastCalls.settle(call[0].As<Napi::Boolean>()));
}

void makeLastCall(Call call) { stateOf(call).lastCalls.makeNow(integer(call[0])); }

void removeLastCall(Call call) { stateOf(call).lastCalls.remove(integer(call[0])); }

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

template <auto function>
void offer(Napi::Object exports, const char* name, State* state) {
  exports[name] = Napi::Function::New<function>(exports.Env(), name, state);
}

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
  exports["noteFailure"] = Napi::Number::New(env, reinterpret_cast<uintptr_t>(noteFailure));
  offer<watch>(exports, "watch", state);
  offer<forget>(exports, "forget", state);
  offer<sweep>(exports, "sweep", state);
  offer<allocate>(exports, "allocate", state);
  offer<release>(exports, "release", state);
  offer<preferHugePages>(exports, "preferHugePages", state);
  offer<bytesInProcess>(exports, "bytesInProcess", state);
  offer<trimHeap>(exports, "trimHeap", state);
  offer<addressOf>(exports, "addressOf", state);
  offer<libraryAt>(exports, "libraryAt", state);
  offer<openLibrary>(exports, "openLibrary", state);
  offer<symbol>(exports, "symbol", state);
  offer<bind>(exports, "bind", state);
  offer<view>(exports, "view", state);
  offer<textAt>(exports, "textAt", state);
  offer<isOnlyQueue>(exports, "isOnlyQueue", state);
  offer<callOnce>(exports, "callOnce", state);
  offer<addLastCall>(exports, "addLastCall", state);
  offer<beginCalls>(exports, "beginCalls", state);
  offer<expectHandle>(exports, "expectHandle", state);
  offer<settleHandle>(exports, "settleHandle", state);
  offer<makeLastCall>(exports, "makeLastCall", state);
  offer<removeLastCall>(exports, "removeLastCall", state);
  offer<start>(exports, "start", state);
  offer<submit>(exports, "submit", state);
  offer<submitCalls>(exports, "submitCalls", state);
  offer<callNow>(exports, "callNow", state);
  offer<copy>(exports, "copy", state);
  offer<stage>(exports, "stage", state);
  offer<mark>(exports, "mark", state);
  offer<delegate>(exports, "delegate", state);
  offer<drain>(exports, "drain", state);
  offer<drainBriefly>(exports, "drainBriefly", state);
  offer<isIdle>(exports, "isIdle", state);
  offer<resize>(exports, "resize", state);
  offer<stop>(exports, "stop", state);
  return exports;
}

Napi::Object initialise(Napi::Env env, Napi::Object exports) {
  // Node unloads an addon with the last worker that used it, and what is kept here for the whole process would go too.
  Dl_info self;
  if (dladdr(reinterpret_cast<void*>(initialise), &self)) dlopen(self.dli_fname, RTLD_LAZY | RTLD_NOLOAD);
  exports["create"] = Napi::Function::New<create>(env, "create");
  return exports;
}

}  // namespace

NODE_API_MODULE(lanewise, initialise)
