// PoCL reads its whole built-in library at every start, which takes a second. Most of it is for vectors and images.
#include "stages.h"

namespace standin {
namespace {

constexpr int INTERNAL_LINKAGE = 8;

bool isWanted(const std::string &name) {
  // "Dv" marks a vector in a mangled name. SLEEF's functions stay if a scalar built-in calls them.
  for (const char *part : {"Dv", "ocl_image", "Sleef_"})
    if (name.find(part) != name.npos) return false;
  return true;
}

}  // namespace

std::string trimBuiltins(const std::string &path) {
  llvm::MemoryBuffer *buffer;
  llvm::Module *module;
  char *error;
  if (LLVMCreateMemoryBufferWithContentsOfFile(path.c_str(), &buffer, &error) ||
      LLVMParseIRInContext(LLVMContextCreate(), buffer, &module, &error))
    throw std::runtime_error(error);
  for (auto *function = LLVMGetFirstFunction(module); function; function = LLVMGetNextFunction(function))
    if (!LLVMIsDeclaration(function) && !isWanted(nameOf(function))) LLVMSetLinkage(function, INTERNAL_LINKAGE);
  if (LLVMRunPasses(module, "globaldce", nullptr, LLVMCreatePassBuilderOptions()))
    throw std::runtime_error("cannot trim " + path);
  return bitcodeOf(module);
}

}  // namespace standin
