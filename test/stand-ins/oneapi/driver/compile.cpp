#include "compile.h"

#include <sys/stat.h>
#include <unistd.h>

#include <fstream>

#include "report.h"

namespace standin {
namespace {

CompilerProcess compilerProcess;

[[gnu::destructor]] void stopCompiler() { compilerProcess.stop(); }

}  // namespace

CompiledModule compile(const std::string &spirv) {
  std::string path = COMPILER_FOLDER "/modules/" + hashOf(spirv);
  CompiledModule module{.libraryPath = path + ".so"};
  if (access(module.libraryPath.c_str(), F_OK) != 0) {
    mkdir(COMPILER_FOLDER "/modules", 0755);
    std::string log = compilerProcess.compile(COMPILER_FOLDER, spirv, path);
    if (!log.empty()) {
      std::ofstream(path + ".spv") << spirv;
      throw Violation{log + " (in " + path + ".spv)"};
    }
  }
  std::ifstream layout(path + ".layout");
  if (!(layout >> module.isCooperative)) throw Violation{"cannot read " + path + ".layout"};
  for (size_t size; layout >> size;) module.workgroupVariableSizes.push_back(size);
  return module;
}

}  // namespace standin
