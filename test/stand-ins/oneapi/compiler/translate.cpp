// SPIR-V to LLVM bitcode. PoCL would start the same translator twice as a program, which takes most of a build's time.
#include <memory>
#include <sstream>

#include "stages.h"

namespace standin {
namespace {

constexpr unsigned WORKGROUP_ADDRESS_SPACE = 3;

// In the order in which PoCL appends these variables to the kernel's arguments.
std::vector<size_t> workgroupVariableSizes(llvm::Module *module) {
  std::vector<size_t> sizes;
  for (auto *variable = LLVMGetFirstGlobal(module); variable; variable = LLVMGetNextGlobal(variable)) {
    if (LLVMGetPointerAddressSpace(LLVMTypeOf(variable)) == WORKGROUP_ADDRESS_SPACE && LLVMGetFirstUse(variable))
      sizes.push_back(LLVMABISizeOfType(LLVMGetModuleDataLayout(module), LLVMGlobalGetValueType(variable)));
  }
  return sizes;
}

}  // namespace

Translation translate(const std::string &spirv) {
  // The context owns the module.
  std::unique_ptr<llvm::LLVMContext, decltype(&LLVMContextDispose)> context(LLVMContextCreate(), LLVMContextDispose);
  std::istringstream stream(spirv);
  llvm::Module *module;
  std::string error;
  if (!llvm::readSpirv(*context, stream, module, error)) throw std::runtime_error("llvm-spirv: " + error);
  bool cooperative = makeCooperative(module);
  // PoCL takes bitcode only if its triple contains PoCL's own, and adapts it only if that starts as SPIR's does.
  LLVMSetTarget(module, "spir64-unknown-unknown-x86_64-conda-linux-gnu");
  return {bitcodeOf(module), cooperative, workgroupVariableSizes(module)};
}

}  // namespace standin
