#pragma once
#include <optional>

#include "module.h"

namespace standin {

struct Kernel : Object {
  static constexpr const char *KIND = "kernel";
  Module &module;
  uint32_t groupSize = 0;
  std::vector<std::optional<uint64_t>> arguments;

  explicit Kernel(Module &module)
      : Object(KIND, &module), module(module), arguments(module.interface.parameters.size()) {}
};

}  // namespace standin
