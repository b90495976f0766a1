#include "compiler-process.h"

#include <spawn.h>
#include <sys/mman.h>
#include <sys/wait.h>

#include "messages.h"
#include "text.h"

namespace standin {

std::string hashOf(const std::string &contents) {
  uint64_t fowlerNollVo = 0xcbf29ce484222325;
  for (unsigned char byte : contents) fowlerNollVo = (fowlerNollVo ^ byte) * 0x100000001b3;
  return text("%016lx%016zx", fowlerNollVo, std::hash<std::string>()(contents));
}

std::string CompilerProcess::compile(const std::string &folder, const std::string &source, const std::string &path) {
  if (!process && !start(folder)) return "cannot start the compiler in " + folder;
  if (sendMessage(socket, path) && sendMessage(socket, source))
    if (auto log = receiveMessage(socket)) return *log;
  char lastWords[1000] = {};
  if (pread(output, lastWords, sizeof lastWords - 1, 0) < 0) lastWords[0] = '\0';
  stop();
  return std::string("the compiler crashed: ") + lastWords;
}

void CompilerProcess::stop() {
  if (!process) return;
  shutdown(socket, SHUT_RDWR);
  close(socket);
  close(output);
  waitpid(process, nullptr, 0);
  process = 0;
}

bool CompilerProcess::start(const std::string &folder) {
  int ends[2];
  if (socketpair(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC, 0, ends)) return false;
  socket = ends[0];
  output = memfd_create("compiler output", MFD_CLOEXEC);
  posix_spawn_file_actions_t actions;
  posix_spawn_file_actions_init(&actions);
  posix_spawn_file_actions_adddup2(&actions, ends[1], STDIN_FILENO);
  posix_spawn_file_actions_adddup2(&actions, output, STDOUT_FILENO);
  posix_spawn_file_actions_adddup2(&actions, output, STDERR_FILENO);
  std::string program = folder + "/compiler", scratch = folder + text("/scratch/%d", getpid());
  char *arguments[] = {program.data(), scratch.data(), nullptr}, *environment[] = {nullptr};
  int error = posix_spawn(&process, program.c_str(), &actions, nullptr, arguments, environment);
  posix_spawn_file_actions_destroy(&actions);
  close(ends[1]);
  return !error;
}

}  // namespace standin
