#pragma once
#include <cusolverDn.h>

#include "../cublas/arguments.h"
#include "../cublas/factorizations.h"
#include "../operands/library-handle.h"

namespace standin {

struct SolverHandle : LibraryHandle {
  static constexpr const char *NAME = "cuSOLVER handle";
  std::string describe() const override { return text("cuSOLVER handle %#zx", handle); }
};

struct SyevjParameters : Resource {
  static constexpr const char *NAME = "syevjInfo";
  std::string describe() const override { return text("syevjInfo %#zx", handle); }
};

struct GesvdjParameters : Resource {
  static constexpr const char *NAME = "gesvdjInfo";
  std::string describe() const override { return text("gesvdjInfo %#zx", handle); }
};

cusolverStatus_t solverCall(const char *name, const std::string &arguments, std::function<void()> body);

// Answers a call whose name ends in _bufferSize. Sizes count elements, and differ from one routine to the next.
cusolverStatus_t tellSize(const char *name, cusolverDnHandle_t handle, int64_t needed, int *result);
Operand workspaceAt(Type type, const void *pointer, int64_t length, int64_t needed);

inline Operand infoAt(const int *pointer, int batches = 1) {
  return vectorAt("info", Type::INT32, pointer, 1).packed(batches);
}

}  // namespace standin
