// The device's limits, and what the environment can change.
#pragma once
#include "environment.h"

namespace standin {

// From Apple's Metal Feature Set Tables, for the Apple7 family (M1).
constexpr size_t BUFFER_SLOTS = 31, MAX_INLINE_BYTES = 4096, MAX_GROUP_BYTES = 32768, MAX_GROUP_SIZE = 1024;
constexpr size_t SIMD_WIDTH = 32, MAX_UNFINISHED = 64;

struct Settings {
  bool hasDevice = numberSetting("STAND_IN_DEVICE_COUNT", 1);
  bool hasMps = numberSetting("STAND_IN_MPS", 1);
  bool flushesSubnormals = numberSetting("STAND_IN_FLUSH_SUBNORMALS", 1);
  bool hasMathMode = numberSetting("STAND_IN_MACOS", 15) >= 15;
  size_t memoryBytes = numberSetting("STAND_IN_MEMORY_BYTES", size_t(12) << 30);
  size_t maxBufferBytes = numberSetting("STAND_IN_MAX_BUFFER_BYTES", size_t(8) << 30);
  std::string buildError = textSetting("STAND_IN_BUILD_ERROR");
  std::string commandError = textSetting("STAND_IN_COMMAND_ERROR");
  std::string modulesFolder = textSetting("STAND_IN_MODULES");
  std::string traceFile = textSetting("STAND_IN_TRACE");
  std::string violationsFile = standin::violationsFile();
};

inline const Settings &settings() {
  static const Settings &settings = *new Settings;
  return settings;
}

}  // namespace standin
