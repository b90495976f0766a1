#include <llvm/IR/LLVMContext.h>
#include <llvm/IR/Module.h>
#include <malloc.h>

#include <fstream>

#include "execution/messages.h"
#include "protocol.h"
#include "stages.h"

namespace standin {
namespace {

// Returns the build log.
std::string build(const std::string &source, const std::string &path) try {
  Options options{path.ends_with(OPTIMISED_SUFFIX), path.find(FLUSHING_SUFFIX, path.rfind('/')) != std::string::npos};
  llvm::LLVMContext context;
  std::string object = toObject(*toModule(toCpp(source), options, context), options);
  // Other processes must never see half a file.
  std::string partial = path + "." + std::to_string(getpid());
  if (!(std::ofstream(partial) << object << std::flush) || rename(partial.c_str(), path.c_str()))
    return "cannot write " + path;
  return "";
} catch (const std::runtime_error &error) {
  return error.what();
}

}  // namespace
}  // namespace standin

int main() {
  using namespace standin;
  // Memory that went back to the system would have to be faulted in again for the next kernel.
  mallopt(M_TRIM_THRESHOLD, 256 << 20);
  mallopt(M_MMAP_THRESHOLD, 32 << 20);
  while (auto path = receiveMessage(STDIN_FILENO)) {
    auto source = receiveMessage(STDIN_FILENO);
    if (!source || !sendMessage(STDIN_FILENO, build(*source, *path))) break;
  }
  std::_Exit(0);
}
