// How a stand-in reads its settings and writes its files.
#pragma once
#include <dlfcn.h>
#include <fcntl.h>
#include <unistd.h>

#include <cstdio>
#include <cstdlib>
#include <string>

namespace standin {

inline std::string textSetting(const char *name, const std::string &fallback = "") {
  const char *value = std::getenv(name);
  return value && *value ? value : fallback;
}

[[noreturn]] inline void rejectSetting(const char *name, const char *expected) {
  std::fprintf(stderr, "stand-in: %s must be %s, not \"%s\"\n", name, expected, std::getenv(name));
  std::_Exit(2);
}

inline double numberSetting(const char *name, double fallback) {
  std::string value = textSetting(name);
  if (value.empty()) return fallback;
  char *end;
  double number = std::strtod(value.c_str(), &end);
  if (*end || !(number >= 0)) rejectSetting(name, "a number");
  return number;
}

// The path by which this library was loaded.
static inline std::string libraryPath() {
  Dl_info library;
  dladdr(reinterpret_cast<void *>(&libraryPath), &library);
  return library.dli_fname;
}

// Each run has its own library folder, so a file there is found even by a command that clears its environment.
static inline std::string violationsFile() {
  std::string library = libraryPath();
  return textSetting("STAND_IN_VIOLATIONS", library.substr(0, library.rfind('/')) + "/violations");
}

// One write a line keeps processes from interleaving, and reopening lets a test delete the file between steps.
inline void appendLine(const std::string &path, const std::string &line) {
  int file = open(path.c_str(), O_WRONLY | O_APPEND | O_CREAT | O_CLOEXEC, 0644);
  if (file < 0 || write(file, (line + "\n").data(), line.size() + 1) < 0) {
    std::perror(("stand-in: cannot write " + path).c_str());
    std::_Exit(2);
  }
  close(file);
}

}  // namespace standin
