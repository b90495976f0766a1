#pragma once
#include <cublas_v2.h>

#include "../operands/library-handle.h"

namespace standin {

struct CublasHandle : LibraryHandle {
  static constexpr const char *NAME = "cuBLAS handle";
  std::string describe() const override { return text("cuBLAS handle %#zx", handle); }

  bool allowsTf32 = false, allowsNarrowSums = true;
};

cublasStatus_t statusOf(CUresult result);

template <class Body>
cublasStatus_t cublasCall(const char *name, const std::string &arguments, Body body) {
  return statusOf(call(name, arguments, body));
}

}  // namespace standin
