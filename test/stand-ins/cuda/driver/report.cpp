#include "report.h"

#include <dlfcn.h>
#include <fcntl.h>
#include <unistd.h>

#include <cmath>
#include <cstdarg>
#include <cstdio>
#include <cstdlib>

namespace standin {
namespace {

double numberSetting(const char *name, double fallback) {
  const char *value = std::getenv(name);
  if (!value || !*value) return fallback;
  char *end;
  double number = std::strtod(value, &end);
  if (!*end && number >= 0) return number;
  std::fprintf(stderr, "CUDA stand-in: %s must be a number, not \"%s\"\n", name, value);
  std::_Exit(2);
}

Settings readSettings() {
  int capability = std::lround(10 * numberSetting("STAND_IN_COMPUTE_CAPABILITY", 9.0));
  const char *trace = std::getenv("STAND_IN_TRACE"), *violations = std::getenv("STAND_IN_VIOLATIONS");
  // Each run has its own library folder, so a file there is found even by a command that clears its environment.
  std::string library = libraryPath();
  const char* visible = getenv("CUDA_VISIBLE_DEVICES");
  return {
      .deviceCount = visible && !*visible ? 0 : int(numberSetting("STAND_IN_DEVICE_COUNT", 2)),
      .major = capability / 10,
      .minor = capability % 10,
      .memoryBytes = size_t(numberSetting("STAND_IN_MEMORY_BYTES", 4ull << 30)),
      .hasCublas = numberSetting("STAND_IN_CUBLAS", 1) != 0,
      .traceFile = trace ? trace : "",
      .violationsFile = violations && *violations ? violations : library.substr(0, library.rfind('/')) + "/violations",
  };
}

// One write a line keeps processes from interleaving, and reopening lets a test delete the file between steps.
void appendLine(const std::string &path, const std::string &line) {
  int file = open(path.c_str(), O_WRONLY | O_APPEND | O_CREAT | O_CLOEXEC, 0644);
  if (file < 0 || write(file, (line + "\n").data(), line.size() + 1) < 0) {
    std::perror(("CUDA stand-in: cannot write " + path).c_str());
    std::_Exit(2);
  }
  close(file);
}

}  // namespace

const Settings &settings() {
  static const Settings *settings = new Settings(readSettings());
  return *settings;
}

std::string text(const char *format, ...) {
  char buffer[1024];
  va_list arguments;
  va_start(arguments, format);
  std::vsnprintf(buffer, sizeof buffer, format, arguments);
  va_end(arguments);
  return buffer;
}

void trace(const char *call, const std::string &arguments) {
  if (!settings().traceFile.empty())
    appendLine(settings().traceFile, arguments.empty() ? call : call + (" " + arguments));
}

void report(const std::string &where, const Violation &violation) {
  std::string line = "CUDA stand-in violation: " + where + ": " + violation.message;
  std::fprintf(stderr, "%s\n", line.c_str());
  appendLine(settings().violationsFile, line);
}

std::string libraryPath() {
  Dl_info library;
  dladdr(reinterpret_cast<void *>(&readSettings), &library);
  return library.dli_fname;
}

}  // namespace standin
