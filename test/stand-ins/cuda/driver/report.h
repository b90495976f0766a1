// Settings, the call trace, and the reporting of violations.
#pragma once
#include <cuda.h>

#include <string>

#include "text.h"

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

void trace(const char *call, const std::string &arguments);
void report(const std::string &where, const Violation &violation);

}  // namespace standin
