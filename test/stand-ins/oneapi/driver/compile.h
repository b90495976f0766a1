// Machine code for a module, from the cache or else from the compiler's process.
#pragma once
#include <string>
#include <vector>

#include "execution/compiler-process.h"

namespace standin {

struct CompiledModule {
  std::string libraryPath;
  bool isCooperative;
  std::vector<size_t> workgroupVariableSizes;
};

// Throws a Violation with the build log if the module is invalid.
CompiledModule compile(const std::string &spirv);

}  // namespace standin
