#pragma once

#include <sycl/sycl.hpp>

// Level Zero handles. The list is an in-order immediate command list, or null for SYCL to make its own.
struct NativeQueue {
  void* driver;
  void* device;
  void* context;
  void* list;
};

// An in-order SYCL queue over the handles, which stay the caller's.
sycl::queue adopt(const NativeQueue& native, const sycl::async_handler& on_error);
