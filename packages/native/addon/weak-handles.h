#pragma once

#include <napi.h>

#include <vector>

// Weak references that can be polled. Unlike WeakRef, they let an object die within a synchronous loop.
class WeakHandles {
 public:
  uint32_t watch(napi_env env, napi_value object) {
    if (vacant_.empty()) {
      vacant_.push_back(references_.size());
      references_.push_back(nullptr);
    }
    const uint32_t handle = vacant_.back();
    vacant_.pop_back();
    napi_create_reference(env, object, 0, &references_[handle]);
    return handle;
  }

  // Ends a handle. Returns its object, or null if that has been collected.
  napi_value forget(napi_env env, uint32_t handle) {
    napi_value object = nullptr;
    napi_get_reference_value(env, references_[handle], &object);
    remove(env, handle);
    return object;
  }

  // Ends and returns the handles whose objects have been collected.
  std::vector<uint32_t> sweep(napi_env env) {
    std::vector<uint32_t> dead;
    for (uint32_t handle = 0; handle < references_.size(); handle++) {
      if (!references_[handle]) continue;
      napi_value object = nullptr;
      napi_get_reference_value(env, references_[handle], &object);
      if (object) continue;
      remove(env, handle);
      dead.push_back(handle);
    }
    return dead;
  }

  void clear(napi_env env) {
    for (uint32_t handle = 0; handle < references_.size(); handle++) {
      if (references_[handle]) remove(env, handle);
    }
  }

 private:
  void remove(napi_env env, uint32_t handle) {
    napi_delete_reference(env, references_[handle]);
    references_[handle] = nullptr;
    vacant_.push_back(handle);
  }

  std::vector<napi_ref> references_;
  std::vector<uint32_t> vacant_;
};
