#pragma once

#include <sycl/sycl.hpp>

// Level Zero handles. The list is an immediate command list.
struct NativeQueue {
  void* driver;
  void* device;
  void* context;
  void* list;
};

// An in-order SYCL queue over the handles, which stay the caller's.
sycl::queue adopt(const NativeQueue& native, const sycl::async_handler& on_error);
