#include "report.h"

#include <cmath>

#include "environment.h"

namespace standin {
namespace {

std::string traceFile() {
  std::string path = textSetting("STAND_IN_TRACE");
  size_t mark = path.find("%p");
  return mark == path.npos ? path : path.replace(mark, 2, std::to_string(getpid()));
}

Settings readSettings() {
  int capability = std::lround(10 * numberSetting("STAND_IN_COMPUTE_CAPABILITY", 9.0));
  const char* visible = getenv("CUDA_VISIBLE_DEVICES");
  return {
      .deviceCount = visible && !*visible ? 0 : int(numberSetting("STAND_IN_DEVICE_COUNT", 2)),
      .major = capability / 10,
      .minor = capability % 10,
      .memoryBytes = size_t(numberSetting("STAND_IN_MEMORY_BYTES", 4ull << 30)),
      .hasCublas = numberSetting("STAND_IN_CUBLAS", 1) != 0,
      .traceFile = traceFile(),
      .violationsFile = violationsFile(),
  };
}

}  // namespace

const Settings &settings() {
  static const Settings *settings = new Settings(readSettings());
  return *settings;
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

}  // namespace standin
