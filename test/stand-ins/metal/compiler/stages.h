// The stages of compilation. Each throws a std::runtime_error with the build log if the kernel is invalid.
#pragma once
#include <memory>
#include <stdexcept>
#include <string>

namespace llvm {
class LLVMContext;
class Module;
}  // namespace llvm

namespace standin {

struct Options {
  bool optimises, flushesSubnormals;
};

// Rewrites the few parts of MSL that are not C++, keeping the line numbers, and adds the interface and the entry.
std::string toCpp(std::string source);

std::unique_ptr<llvm::Module> toModule(const std::string &cpp, Options options, llvm::LLVMContext &context);

std::string toObject(llvm::Module &module, Options options);

}  // namespace standin
