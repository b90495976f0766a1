#pragma once
#include <cstdint>
#include <string>
#include <vector>

namespace standin {

struct Parameter {
  size_t bytes;
  bool isPointer;
};

// What a module says about its one kernel.
struct Interface {
  std::string name;
  std::vector<Parameter> parameters;
  // Zero where the module leaves it open.
  uint32_t groupSize = 0, subgroupSize = 0;
  bool usesFloat64 = false;
};

// The module must have passed validation.
Interface readInterface(const std::string &spirv);

}  // namespace standin
