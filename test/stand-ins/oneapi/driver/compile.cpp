#include "compile.h"

#include <fcntl.h>
#include <spawn.h>
#include <sys/mman.h>
#include <sys/stat.h>
#include <sys/wait.h>

#include <fstream>

#include "../compiler/protocol.h"
#include "report.h"

namespace standin {
namespace {

class CompilerProcess {
 public:
  // Returns the build log.
  std::string compile(const std::string &spirv, const std::string &path) {
    if (!process) start();
    if (sendMessage(socket, path) && sendMessage(socket, spirv))
      if (auto log = receiveMessage(socket)) return *log;
    char lastWords[1000] = {};
    if (pread(output, lastWords, sizeof lastWords - 1, 0) < 0) lastWords[0] = '\0';
    stop();
    return std::string("the compiler crashed: ") + lastWords;
  }

  void stop() {
    if (!process) return;
    shutdown(socket, SHUT_RDWR);
    close(socket);
    close(output);
    waitpid(process, nullptr, 0);
    process = 0;
  }

 private:
  pid_t process = 0;
  int socket, output;

  void start() {
    int ends[2];
    if (socketpair(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC, 0, ends)) throw Violation{"cannot open a socket pair"};
    socket = ends[0];
    output = memfd_create("compiler output", MFD_CLOEXEC);
    posix_spawn_file_actions_t actions;
    posix_spawn_file_actions_init(&actions);
    posix_spawn_file_actions_adddup2(&actions, ends[1], STDIN_FILENO);
    posix_spawn_file_actions_adddup2(&actions, output, STDOUT_FILENO);
    posix_spawn_file_actions_adddup2(&actions, output, STDERR_FILENO);
    std::string program = COMPILER_FOLDER "/compiler", scratch = text(COMPILER_FOLDER "/scratch/%d", getpid());
    char *arguments[] = {program.data(), scratch.data(), nullptr}, *environment[] = {nullptr};
    int error = posix_spawn(&process, program.c_str(), &actions, nullptr, arguments, environment);
    posix_spawn_file_actions_destroy(&actions);
    close(ends[1]);
    if (error) throw Violation{"cannot start " + program};
  }
} compilerProcess;

[[gnu::destructor]] void stopCompiler() { compilerProcess.stop(); }

}  // namespace

std::string hashOf(const std::string &contents) {
  uint64_t fowlerNollVo = 0xcbf29ce484222325;
  for (unsigned char byte : contents) fowlerNollVo = (fowlerNollVo ^ byte) * 0x100000001b3;
  return text("%016lx%016zx", fowlerNollVo, std::hash<std::string>()(contents));
}

CompiledModule compile(const std::string &spirv) {
  std::string path = COMPILER_FOLDER "/modules/" + hashOf(spirv);
  CompiledModule module{.libraryPath = path + ".so"};
  if (access(module.libraryPath.c_str(), F_OK) != 0) {
    mkdir(COMPILER_FOLDER "/modules", 0755);
    std::string log = compilerProcess.compile(spirv, path);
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
