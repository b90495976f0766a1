// Usage: compiler SCRATCH_FOLDER | compiler --trim BUILTINS COPY
// Compiles modules for one driver, over the socket that is its standard input, until the driver's process ends.
// It is a program of its own so that PoCL's LLVM and libstdc++ never meet those of the process under test.
#include <filesystem>
#include <fstream>

#include "protocol.h"
#include "stages.h"

namespace standin {
namespace {

// Other processes share the cache, so a file appears whole or not at all.
void publish(const std::string &path, const std::string &contents) {
  std::string partial = path + "." + std::to_string(getpid());
  if (!(std::ofstream(partial) << contents << std::flush)) throw std::runtime_error("cannot write " + partial);
  std::filesystem::rename(partial, path);
}

std::string compile(const std::string &spirv, const std::string &path, const std::string &scratch) try {
  validate(spirv);
  Translation translation = translate(spirv);
  std::string library = buildWithPocl(translation, scratch), layout = std::to_string(translation.cooperative);
  for (size_t size : translation.workgroupVariableSizes) layout += " " + std::to_string(size);
  publish(path + ".layout", layout);
  publish(path + ".so", library);
  return "";
} catch (const std::exception &error) {
  return error.what();
}

}  // namespace
}  // namespace standin

int main(int count, char **arguments) {
  using namespace standin;
  if (count == 4) {
    publish(arguments[3], trimBuiltins(arguments[2]));
    std::_Exit(0);
  }
  std::string scratch = arguments[1];
  std::filesystem::remove_all(scratch);
  std::filesystem::create_directories(scratch);
  while (auto path = receiveMessage(STDIN_FILENO)) {
    auto spirv = receiveMessage(STDIN_FILENO);
    if (!spirv || !sendMessage(STDIN_FILENO, compile(*spirv, *path, scratch))) break;
  }
  std::filesystem::remove_all(scratch);
  // Freeing PoCL's built-in library would only delay the exit.
  std::_Exit(0);
}
