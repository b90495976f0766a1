// The few functions of LLVM and of Khronos's SPIR-V translator that are needed, as neither package has headers.
#pragma once
#include <cstddef>
#include <istream>
#include <string>

namespace llvm {
class LLVMContext;
class Module;
class Value;
class Type;
class Use;
class MemoryBuffer;
class DataLayout;
bool readSpirv(LLVMContext &, std::istream &, Module *&, std::string &error);
}  // namespace llvm

extern "C" {
llvm::LLVMContext *LLVMContextCreate();
void LLVMContextDispose(llvm::LLVMContext *);
llvm::LLVMContext *LLVMGetModuleContext(llvm::Module *);
const char *LLVMGetTarget(llvm::Module *);
void LLVMSetTarget(llvm::Module *, const char *triple);
const char *LLVMGetDataLayoutStr(llvm::Module *);
llvm::DataLayout *LLVMGetModuleDataLayout(llvm::Module *);
int LLVMParseIRInContext(llvm::LLVMContext *, llvm::MemoryBuffer *, llvm::Module **, char **error);
int LLVMLinkModules2(llvm::Module *destination, llvm::Module *source);

llvm::Value *LLVMGetFirstFunction(llvm::Module *);
llvm::Value *LLVMGetNextFunction(llvm::Value *);
llvm::Value *LLVMGetNamedFunction(llvm::Module *, const char *name);
llvm::Value *LLVMGetFirstGlobal(llvm::Module *);
llvm::Value *LLVMGetNextGlobal(llvm::Value *);
llvm::Use *LLVMGetFirstUse(llvm::Value *);
void LLVMSetLinkage(llvm::Value *, int linkage);
int LLVMIsDeclaration(llvm::Value *);
const char *LLVMGetValueName2(llvm::Value *, size_t *length);
void LLVMSetValueName2(llvm::Value *, const char *name, size_t length);

llvm::Type *LLVMTypeOf(llvm::Value *);
llvm::Type *LLVMGlobalGetValueType(llvm::Value *);
unsigned LLVMGetPointerAddressSpace(llvm::Type *);
unsigned long long LLVMABISizeOfType(llvm::DataLayout *, llvm::Type *);

llvm::MemoryBuffer *LLVMCreateMemoryBufferWithMemoryRangeCopy(const char *data, size_t size, const char *name);
llvm::MemoryBuffer *LLVMWriteBitcodeToMemoryBuffer(llvm::Module *);
const char *LLVMGetBufferStart(llvm::MemoryBuffer *);
size_t LLVMGetBufferSize(llvm::MemoryBuffer *);
void LLVMDisposeMemoryBuffer(llvm::MemoryBuffer *);
int LLVMCreateMemoryBufferWithContentsOfFile(const char *path, llvm::MemoryBuffer **, char **error);

void *LLVMCreatePassBuilderOptions();
void *LLVMRunPasses(llvm::Module *, const char *passes, void *machine, void *options);
}

namespace standin {

inline std::string nameOf(llvm::Value *value) {
  size_t length;
  const char *name = LLVMGetValueName2(value, &length);
  return {name, length};
}

inline std::string bitcodeOf(llvm::Module *module) {
  auto *buffer = LLVMWriteBitcodeToMemoryBuffer(module);
  std::string bitcode(LLVMGetBufferStart(buffer), LLVMGetBufferSize(buffer));
  LLVMDisposeMemoryBuffer(buffer);
  return bitcode;
}

}  // namespace standin
