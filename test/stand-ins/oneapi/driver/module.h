#pragma once
#include <numeric>

#include "compile.h"
#include "device.h"
#include "group.h"
#include "object.h"
#include "spirv.h"

namespace standin {

struct Module : Object {
  static constexpr const char *KIND = "module";
  Device *device;
  std::string spirv;
  bool allowsLargeBuffers;
  Interface interface;
  CompiledModule compiled;
  void *library = nullptr;
  GroupFunction function;

  explicit Module(Context &context) : Object(KIND, &context) {}
  ~Module() override;

  uint32_t subgroupSize() const;
  size_t workgroupBytes() const {
    return std::reduce(compiled.workgroupVariableSizes.begin(), compiled.workgroupVariableSizes.end());
  }
};

}  // namespace standin
