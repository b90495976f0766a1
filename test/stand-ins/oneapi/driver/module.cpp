#include "module.h"

#include <dlfcn.h>

#include <algorithm>
#include <cstring>
#include <filesystem>
#include <fstream>
#include <sstream>

#include "calls.h"
#include "failures.h"
#include "settings.h"

namespace standin {
namespace {

struct BuildLog : Object {
  static constexpr const char *KIND = "build log";
  std::string contents;

  explicit BuildLog(Context &context) : Object(KIND, &context) {}
};

// Checks the flags, and says whether they allow buffers over 4 GB.
bool readBuildFlags(const char *flags) {
  bool allowsLargeBuffers = false;
  std::istringstream words(flags ? flags : "");
  for (std::string flag; words >> flag;) {
    if (flag == "-ze-opt-greater-than-4GB-buffer-required") allowsLargeBuffers = true;
    else if (flag != "-cl-fp32-correctly-rounded-divide-sqrt") throw Violation{"unknown build flag " + flag};
  }
  return allowsLargeBuffers;
}

// A hash of the rest, the device's configuration, the build flag, and the SPIR-V, whose code the cache will have.
std::string nativeBinary(const std::string &spirv, bool allowsLargeBuffers) {
  uint32_t subgroupSizes = 0;
  for (uint32_t size : settings().subgroupSizes) subgroupSizes |= size;
  std::string body = text("%d%02x%d", settings().hasFloat64, subgroupSizes, allowsLargeBuffers) + spirv;
  return hashOf(body) + body;
}

void readNativeBinary(Module &module, const std::string &binary, std::string &log) {
  size_t headerBytes = nativeBinary("", false).size();
  if (binary.size() > headerBytes) {
    module.spirv = binary.substr(headerBytes);
    module.allowsLargeBuffers = binary[headerBytes - 1] == '1';
    if (binary == nativeBinary(module.spirv, module.allowsLargeBuffers)) return;
  }
  log = "the native binary is damaged, or is for another device";
  throw Refusal{ZE_RESULT_ERROR_INVALID_NATIVE_BINARY};
}

void saveCopy(const std::string &spirv) {
  if (settings().modulesFolder.empty()) return;
  std::string path = settings().modulesFolder + "/" + hashOf(spirv), partial = path + text(".%d", getpid());
  std::error_code error;
  std::filesystem::create_directories(settings().modulesFolder, error);
  std::ofstream(partial) << spirv;
  std::filesystem::rename(partial, path + ".spv", error);
  if (error) throw Violation{"cannot write " + path + ".spv"};
}

void checkAgainstDevice(const Module &module) {
  const Interface &interface = module.interface;
  if (interface.usesFloat64 && !settings().hasFloat64)
    throw Violation{"the module declares Float64, which the device lacks"};
  if (!std::ranges::count(settings().subgroupSizes, module.subgroupSize()))
    throw Violation{text("the device does not offer subgroups of %u", interface.subgroupSize)};
  auto checkLimit = [](const char *what, size_t value, size_t limit) {
    if (value > limit) throw Violation{text("the %s, %zu, is over the limit of %zu", what, value, limit)};
  };
  size_t argumentBytes = 0;
  for (Parameter parameter : interface.parameters) argumentBytes += -argumentBytes % parameter.bytes + parameter.bytes;
  checkLimit("size of the arguments", argumentBytes, MAX_ARGUMENT_BYTES);
  checkLimit("group size", interface.groupSize, MAX_GROUP_SIZE);
  checkLimit("size of the Workgroup variables", module.workgroupBytes(), MAX_WORKGROUP_BYTES);
}

void build(Module &module) {
  traceValue("hash", hashOf(module.spirv));
  saveCopy(module.spirv);
  if (module.spirv.size() % sizeof(uint32_t)) throw Violation{"the module is not a whole number of words"};
  module.compiled = compile(module.spirv);
  module.interface = readInterface(module.spirv);
  checkAgainstDevice(module);
  module.library = dlopen(module.compiled.libraryPath.c_str(), RTLD_NOW);
  if (!module.library) throw Violation{dlerror()};
  std::string symbol = "_pocl_kernel_" + module.interface.name + "_workgroup";
  module.function = reinterpret_cast<GroupFunction>(dlsym(module.library, symbol.c_str()));
  if (!module.function) throw Violation{dlerror()};
}

// The API's way with bytes: a null destination asks how many there are.
void copyOut(const std::string &contents, size_t *size, void *destination) {
  if (destination && *size < contents.size())
    throw Violation{text("%zu bytes do not fit in %zu", contents.size(), *size), ZE_RESULT_ERROR_INVALID_SIZE};
  if (destination) std::memcpy(destination, contents.data(), contents.size());
  *size = contents.size();
}

}  // namespace

Module::~Module() {
  if (library) dlclose(library);
}

uint32_t Module::subgroupSize() const {
  return interface.subgroupSize ? interface.subgroupSize : settings().subgroupSizes.front();
}

void onModuleCreate(ze_context_handle_t contextHandle, ze_device_handle_t device, const ze_module_desc_t *description,
                    ze_module_handle_t *handle, ze_module_build_log_handle_t *logHandle) {
  checkStructure(description, ZE_STRUCTURE_TYPE_MODULE_DESC);
  Context &context = lookUp<Context>(contextHandle);
  auto module = std::make_unique<Module>(context);
  module->device = &lookUpDevice(device);
  auto ownedLog = std::make_unique<BuildLog>(context);
  std::string &log = ownedLog->contents;
  if (logHandle) publish(logHandle, std::move(ownedLog));

  std::string input(reinterpret_cast<const char *>(description->pInputModule), description->inputSize);
  bool isNative = description->format == ZE_MODULE_FORMAT_NATIVE;
  traceValue("format", isNative ? "native" : "spirv");
  if (isNative && isBuildToFail) throw Refusal{ZE_RESULT_ERROR_OUT_OF_DEVICE_MEMORY};
  if (!isNative && (isBuildToFail || !settings().buildError.empty())) {
    log = isBuildToFail ? "the build was made to fail" : settings().buildError;
    throw Refusal{ZE_RESULT_ERROR_MODULE_BUILD_FAILURE};
  }
  try {
    if (isNative) {
      readNativeBinary(*module, input, log);
    } else {
      module->spirv = input;
      module->allowsLargeBuffers = readBuildFlags(description->pBuildFlags);
    }
    traceValue("largeBuffers", module->allowsLargeBuffers);
    build(*module);
  } catch (const Violation &violation) {
    log = violation.message;
    throw Violation{log, ZE_RESULT_ERROR_MODULE_BUILD_FAILURE};
  }
  publish(handle, std::move(module));
}

void onModuleDestroy(ze_module_handle_t handle) { destroy<Module>(handle); }

void onModuleGetNativeBinary(ze_module_handle_t handle, size_t *size, uint8_t *destination) {
  Module &module = lookUp<Module>(handle);
  copyOut(nativeBinary(module.spirv, module.allowsLargeBuffers), size, destination);
}

void onModuleBuildLogGetString(ze_module_build_log_handle_t handle, size_t *size, char *destination) {
  copyOut(lookUp<BuildLog>(handle).contents + '\0', size, destination);
}

void onModuleBuildLogDestroy(ze_module_build_log_handle_t handle) { destroy<BuildLog>(handle); }

}  // namespace standin
