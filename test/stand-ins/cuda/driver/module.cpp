#include "module.h"

#include <dlfcn.h>

#include <algorithm>
#include <atomic>
#include <cstring>

#include "compile.h"
#include "environment.h"

namespace standin {
namespace {

auto &liveFunctions = *new std::map<uintptr_t, const Function *>;

// A log that the caller asked for: a buffer, and an option that gives its size and takes the length written.
struct JitLog {
  char *buffer = nullptr;
  void **size = nullptr;

  void fill(const std::string &message) const {
    size_t capacity = buffer && size ? unsigned(reinterpret_cast<uintptr_t>(*size)) : 0;
    if (capacity == 0) return;
    size_t length = message.copy(buffer, capacity - 1);
    buffer[length] = 0;
    *size = reinterpret_cast<void *>(length);
  }
};

void fillLogs(unsigned count, const CUjit_option *options, void **values, const std::string &errors) {
  JitLog errorLog, informationLog;
  for (unsigned index = 0; index < count; index++) {
    switch (options[index]) {
      case CU_JIT_ERROR_LOG_BUFFER: errorLog.buffer = static_cast<char *>(values[index]); break;
      case CU_JIT_ERROR_LOG_BUFFER_SIZE_BYTES: errorLog.size = &values[index]; break;
      case CU_JIT_INFO_LOG_BUFFER: informationLog.buffer = static_cast<char *>(values[index]); break;
      case CU_JIT_INFO_LOG_BUFFER_SIZE_BYTES: informationLog.size = &values[index]; break;
      case CU_JIT_OPTIMIZATION_LEVEL:
      case CU_JIT_TARGET_FROM_CUCONTEXT:
      case CU_JIT_LOG_VERBOSE: break;
      default: throw Violation{CUDA_ERROR_INVALID_VALUE, text("the stand-in has no JIT option %d", options[index])};
    }
  }
  errorLog.fill(errors);
  informationLog.fill("");
}

int functionAttribute(const Function &function, CUfunction_attribute attribute) {
  switch (attribute) {
    case CU_FUNC_ATTRIBUTE_MAX_THREADS_PER_BLOCK: return function.maximumThreads();
    case CU_FUNC_ATTRIBUTE_SHARED_SIZE_BYTES: return function.bytesIn(SPACE_SHARED);
    case CU_FUNC_ATTRIBUTE_CONST_SIZE_BYTES: return function.bytesIn(SPACE_CONST);
    case CU_FUNC_ATTRIBUTE_LOCAL_SIZE_BYTES: return function.bytesIn(SPACE_LOCAL);
    case CU_FUNC_ATTRIBUTE_MAX_DYNAMIC_SHARED_SIZE_BYTES: return MAXIMUM_SHARED_BYTES - function.bytesIn(SPACE_SHARED);
    case CU_FUNC_ATTRIBUTE_NUM_REGS: return 32;  // Nominal: registers are not allocated here.
    case CU_FUNC_ATTRIBUTE_BINARY_VERSION: return 10 * settings().major + settings().minor;
    default: throw Violation{CUDA_ERROR_INVALID_VALUE, text("the stand-in has no function attribute %d", attribute)};
  }
}

}  // namespace

const VariableDescription &Function::variable(u32 position) const {
  return module->description->variables[kernel->variables[position]];
}

u32 Function::bytesIn(u32 space) const {
  u32 total = 0;
  for (u32 position = 0; position < kernel->variableCount; position++) {
    const VariableDescription &next = variable(position);
    if (next.space == space) total = (total + next.alignment - 1) / next.alignment * next.alignment + next.bytes;
  }
  return total;
}

u32 Function::maximumThreads() const {
  return kernel->maximumThreads ? std::min(kernel->maximumThreads, MAXIMUM_BLOCK_THREADS) : MAXIMUM_BLOCK_THREADS;
}

Module::Module(const std::string &libraryFile) : ptxFile(libraryFile.substr(0, libraryFile.rfind('.')) + ".ptx") {
  // Modules are linked against nothing, which is quicker, so this library's ptx_ functions must be made global.
  [[maybe_unused]] static void *driver = dlopen(libraryPath().c_str(), RTLD_NOW | RTLD_NOLOAD | RTLD_GLOBAL);
  library = dlopen(libraryFile.c_str(), RTLD_NOW);
  if (!library) throw Violation{CUDA_ERROR_NOT_SUPPORTED, dlerror()};
  description = static_cast<const ModuleDescription *>(dlsym(library, "ptx_module"));

  contents.resize(description->variableCount);
  for (u32 index = 0; index < description->variableCount; index++) {
    const VariableDescription &variable = description->variables[index];
    if (variable.space != SPACE_GLOBAL && variable.space != SPACE_CONST) continue;
    contents[index].assign(variable.initial, variable.initial + variable.initialBytes);
    contents[index].resize(variable.bytes);
  }

  static uintptr_t lastHandle = 1ull << 40;
  for (u32 index = 0; index < description->kernelCount; index++) {
    functions.push_back({this, &description->kernels[index], lastHandle += 0x10});
  }
  for (const Function &function : functions) liveFunctions[function.handle] = &function;
}

Module::~Module() {
  for (const Function &function : functions) liveFunctions.erase(function.handle);
  dlclose(library);
}

std::string Module::describe() const {
  return text("module %#zx (%s)", handle, functions.empty() ? "no kernels" : functions[0].kernel->name);
}

const Function &lookUpFunction(CUfunction handle) {
  currentContext();
  auto entry = liveFunctions.find(reinterpret_cast<uintptr_t>(handle));
  if (entry == liveFunctions.end()) {
    throw Violation{CUDA_ERROR_INVALID_HANDLE, text("%p is not a function of a loaded module", handle)};
  }
  requireCurrent(*entry->second->module);
  return *entry->second;
}

}  // namespace standin

using namespace standin;

CUresult cuModuleLoadDataEx(CUmodule *result, const void *image, unsigned count, CUjit_option *options, void **values) {
  // Outside the lock, so that other threads go on meanwhile.
  Compilation compilation = compile(image ? static_cast<const char *>(image) : "");
  // On demand, one module finds no room, and the next does not compile.
  static std::atomic<int> loaded;
  CUresult passing = loaded % 2 ? CUDA_ERROR_INVALID_PTX : CUDA_ERROR_OUT_OF_MEMORY;
  auto load = [&] {
    currentContext();
    require(image, "the image is null");
    fillLogs(count, options, values, compilation.log);
    if (compilation.outcome == Compilation::INVALID_PTX) throw Refusal{CUDA_ERROR_INVALID_PTX};
    if (compilation.outcome == Compilation::UNSUPPORTED) throw Violation{CUDA_ERROR_NOT_SUPPORTED, compilation.log};
    giveHandle(result, create<Module>(compilation.library));
    loaded++;
  };
  return call(__func__, "", load, passing);
}

CUresult cuModuleGetFunction(CUfunction *result, CUmodule handle, const char *name) {
  return call(__func__, text("name=%s", name ? name : ""), [&] {
    require(name, "the name is null");
    for (const Function &function : lookUp<Module>(handle).functions) {
      if (std::strcmp(function.kernel->name, name) != 0) continue;
      *result = reinterpret_cast<CUfunction>(function.handle);
      return;
    }
    throw Refusal{CUDA_ERROR_NOT_FOUND};
  });
}

CUresult cuModuleUnload(CUmodule handle) {
  return call(__func__, text("module=%p", handle), [&] { destroy(lookUp<Module>(handle)); });
}

CUresult cuFuncGetAttribute(int *value, CUfunction_attribute attribute, CUfunction handle) {
  return call(__func__, text("attribute=%d", attribute),
              [&] { *value = functionAttribute(lookUpFunction(handle), attribute); });
}
