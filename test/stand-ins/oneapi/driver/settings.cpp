#include "settings.h"

#include <sstream>

#include "environment.h"

namespace standin {
namespace {

uint32_t readApiVersion() {
  const char *name = "STAND_IN_API_VERSION";
  unsigned major, minor;
  if (std::sscanf(textSetting(name, "1.13").c_str(), "%u.%u", &major, &minor) != 2) rejectSetting(name, "like 1.3");
  return ZE_MAKE_VERSION(major, minor);
}

std::vector<uint32_t> readSubgroupSizes() {
  const char *name = "STAND_IN_SUBGROUP_SIZES";
  std::istringstream list(textSetting(name, "8,16,32"));
  std::vector<uint32_t> sizes;
  for (std::string size; std::getline(list, size, ',');) {
    if ((size != "8" && size != "16" && size != "32") || sizes.size() == 3) rejectSetting(name, "some of 8,16,32");
    sizes.push_back(std::stoi(size));
  }
  return sizes;
}

}  // namespace

const Settings &settings() {
  static const Settings *settings = new Settings{
      .deviceCount = uint32_t(numberSetting("STAND_IN_DEVICE_COUNT", 2)),
      .apiVersion = readApiVersion(),
      .hasFloat64 = numberSetting("STAND_IN_FLOAT64", 1) != 0,
      .subgroupSizes = readSubgroupSizes(),
      .memoryBytes = size_t(numberSetting("STAND_IN_MEMORY_BYTES", 3 * FOUR_GIGABYTES)),
      .buildError = textSetting("STAND_IN_BUILD_ERROR"),
      .modulesFolder = textSetting("STAND_IN_MODULES"),
      .traceFile = textSetting("STAND_IN_TRACE"),
      .violationsFile = violationsFile(),
  };
  return *settings;
}

}  // namespace standin
