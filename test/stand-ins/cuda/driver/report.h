// Settings, the call trace, and the reporting of violations.
#pragma once
#include <cuda.h>

#include <string>

namespace standin {

struct Settings {
  int deviceCount, major, minor;
  size_t memoryBytes;
  bool hasCublas;
  std::string traceFile, violationsFile;
};
const Settings &settings();

// Ends a call with an error that a correct program may meet, such as running out of memory.
struct Refusal {
  CUresult result;
};

// Ends a call, or queued work, that broke a rule.
struct Violation {
  CUresult result;
  std::string message;
};

[[gnu::format(printf, 1, 2)]] std::string text(const char *format, ...);
void trace(const char *call, const std::string &arguments);
void report(const std::string &where, const Violation &violation);

// The path by which this library was loaded.
std::string libraryPath();

}  // namespace standin
