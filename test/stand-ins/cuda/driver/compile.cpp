#include "compile.h"

#include <fcntl.h>
#include <spawn.h>
#include <sys/stat.h>
#include <sys/wait.h>
#include <unistd.h>

#include <cerrno>
#include <cstring>
#include <fstream>
#include <iterator>
#include <vector>

#include "kernel-interface.h"
#include "report.h"
// Written by the build, so that nothing here depends on the caller's environment.
#include "tool-paths.h"

namespace standin {
namespace {

// 128-bit FNV-1a.
std::string digest(const std::string &data) {
  constexpr u128 PRIME = u128(1) << 88 | 0x13b;
  u128 hash = u128(0x6c62272e07bb0142) << 64 | 0x62b821756295c58d;
  for (u8 byte : data) hash = (hash ^ byte) * PRIME;
  return text("%016llx%016llx", u64(hash >> 64), u64(hash));
}

// A child process whose output goes to a log.
class Tool {
 public:
  Tool(std::vector<std::string> command, std::string logPath) : logPath(logPath) {
    std::vector<char *> arguments;
    for (std::string &word : command) arguments.push_back(word.data());
    arguments.push_back(nullptr);
    char searchPath[] = "PATH=" TOOL_SEARCH_PATH, *environment[] = {searchPath, nullptr};
    posix_spawn_file_actions_t files;
    posix_spawn_file_actions_init(&files);
    posix_spawn_file_actions_addopen(&files, STDIN_FILENO, "/dev/null", O_RDONLY, 0);
    posix_spawn_file_actions_addopen(&files, STDOUT_FILENO, logPath.c_str(), O_WRONLY | O_CREAT | O_TRUNC, 0644);
    posix_spawn_file_actions_adddup2(&files, STDOUT_FILENO, STDERR_FILENO);
    int error = posix_spawn(&process, arguments[0], &files, nullptr, arguments.data(), environment);
    posix_spawn_file_actions_destroy(&files);
    if (error) output = "cannot run " + command[0] + ": " + std::strerror(error);
    started = !error;
  }

  bool succeeds() {
    if (!started) return false;
    int status = -1;
    while (waitpid(process, &status, 0) < 0 && errno == EINTR) continue;
    std::ifstream log(logPath);
    output.assign(std::istreambuf_iterator<char>(log), {});
    output.erase(output.find_last_not_of('\n') + 1);
    unlink(logPath.c_str());
    return status == 0;
  }

  bool started;
  std::string output;

 private:
  std::string logPath;
  pid_t process;
};

// Returns what went wrong, or nothing.
std::string translateToLibrary(const std::string &stem) {
  Tool translator({NODE_PATH, BUILD_FOLDER "/translator/main.cjs", stem + ".ptx", stem + ".c"}, stem + ".log");
  if (!translator.succeeds()) return "the translator failed: " + translator.output;
  // Most kernels run briefly, so optimising would cost more than it saves. Faults unwind through this code.
  Tool compiler({C_COMPILER_PATH, "-O0", "-pipe", "-w", "-shared", "-fPIC", "-nostdlib", "-fno-use-linker-plugin",
                 "-fno-stack-protector", "-fexceptions", "-fwrapv", "-ffp-contract=off", "-frounding-math", "-include",
                 BUILD_FOLDER "/kernel-interface.h", stem + ".c", "-o", stem + ".so"},
                stem + ".log");
  return compiler.succeeds() ? "" : "the translation did not compile: " + compiler.output;
}

}  // namespace

Compilation compile(const std::string &ptx) {
  std::string architecture = text("sm_%d%d", settings().major, settings().minor);
  std::string entry = BUILD_FOLDER "/modules/" + digest(ptx) + "-" + architecture, library = entry + ".so";
  if (access(library.c_str(), R_OK) == 0) return {Compilation::READY, library, ""};

  mkdir(BUILD_FOLDER "/modules", 0755);
  std::string stem = entry + text(".%d", gettid());
  std::ofstream(stem + ".ptx") << ptx;
  Tool assembler({PTXAS_PATH, "-O0", "-arch=" + architecture, stem + ".ptx", "-o", "/dev/null"}, stem + ".ptxas.log");
  std::string problem = translateToLibrary(stem);
  bool assembled = assembler.succeeds();

  // The PTX stays beside the library, since faults are reported by its line numbers.
  rename((stem + ".ptx").c_str(), (entry + ".ptx").c_str());
  if (assembled && problem.empty()) rename((stem + ".so").c_str(), library.c_str());
  for (const char *extension : {".c", ".so"}) unlink((stem + extension).c_str());

  if (!assembled)
    return {assembler.started ? Compilation::INVALID_PTX : Compilation::UNSUPPORTED, "", assembler.output};
  if (!problem.empty()) return {Compilation::UNSUPPORTED, "", problem + " (" + entry + ".ptx)"};
  return {Compilation::READY, library, ""};
}

}  // namespace standin
