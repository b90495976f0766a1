// Takes the place of the shim's queue.cpp, so that oneMKL computes on the CPU. The stand-in's memory is the host's.
#include "queue.h"

sycl::queue adopt(const NativeQueue&, const sycl::async_handler& on_error) {
  return sycl::queue(sycl::cpu_selector_v, on_error, {sycl::property::queue::in_order()});
}
