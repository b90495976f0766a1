#pragma once
#include <level_zero/ze_api.h>

#include <string>
#include <vector>

namespace standin {

struct Settings {
  uint32_t deviceCount, apiVersion;
  bool hasFloat64;
  std::vector<uint32_t> subgroupSizes;
  size_t memoryBytes;
  std::string buildError, modulesFolder, traceFile, violationsFile;
};
const Settings &settings();

constexpr uint32_t MAX_GROUP_SIZE = 512;
constexpr uint32_t MAX_WORKGROUP_BYTES = 64 << 10;
constexpr uint32_t MAX_ARGUMENT_BYTES = 2048;
constexpr uint32_t SPIRV_VERSION = ZE_MAKE_VERSION(1, 2);
constexpr size_t FOUR_GIGABYTES = size_t(4) << 30;
constexpr size_t MAX_ALLOCATION_BYTES = FOUR_GIGABYTES - 8192;

}  // namespace standin
