// Shared libraries and calls into them, for JavaScript.
#pragma once

#include <dlfcn.h>

#include <mutex>
#include <set>

#include "state.h"

namespace {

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

}  // namespace
