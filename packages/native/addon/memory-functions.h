// Weak handles and host memory, for JavaScript.
#pragma once

#include <algorithm>
#include <cstring>

#include "state.h"

namespace {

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

void copyNow(Call call) { memcpy(pointer(call[0]), pointer(call[1]), integer(call[2])); }

Napi::Value addressOf(Call call) {
  void* data = nullptr;
  napi_get_typedarray_info(call.Env(), call[0], nullptr, nullptr, &data, nullptr, nullptr);
  return address(call, data);
}

}  // namespace
