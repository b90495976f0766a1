// The steps from SPIR-V to a shared library. Each throws std::runtime_error with the build log.
#pragma once
#include <stdexcept>
#include <string>
#include <vector>

#include "llvm.h"

namespace standin {

struct Translation {
  std::string bitcode;
  bool cooperative;
  std::vector<size_t> workgroupVariableSizes;
};

void validate(const std::string &spirv);
Translation translate(const std::string &spirv);

// Rewrites a kernel with barriers or subgroups to call the driver's Service, and says whether it was one.
bool makeCooperative(llvm::Module *module);

// The contents of a library with the kernel's work-group function. `scratch` is a folder for PoCL's files.
std::string buildWithPocl(const Translation &translation, const std::string &scratch);

// The bitcode of the built-in library at `path`, without its functions of vectors and images.
std::string trimBuiltins(const std::string &path);

}  // namespace standin
