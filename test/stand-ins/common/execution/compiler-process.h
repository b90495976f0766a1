// A compiler that stays running beside a driver, so that its LLVM is loaded once, and not in the process under test.
#pragma once
#include <sys/types.h>

#include <string>

namespace standin {

// 32 hexadecimal digits, to name what is compiled from `contents`.
std::string hashOf(const std::string &contents);

class CompilerProcess {
 public:
  // Sends the path and the source to FOLDER/compiler, starting it if need be. Returns the build log.
  std::string compile(const std::string &folder, const std::string &source, const std::string &path);
  void stop();

 private:
  pid_t process = 0;
  int socket = -1, output = -1;

  bool start(const std::string &folder);
};

}  // namespace standin
