// From source to a pipeline.
#include "library.h"

#include "foundation.h"

namespace standin {
namespace {

struct CompileOptions : Resource {
  static constexpr auto NAME = "MTLCompileOptions";
  bool hasVersion = false, isMathSafe = false, areFunctionsPrecise = false;

  void setLanguageVersion(NSUInteger version) {
    NSUInteger newest = settings().hasMathMode ? 0x30002 : 0x30001;
    require(version >= 0x30000 && version <= newest, "unsupported language version %#lx", version);
    hasVersion = true;
  }

  void setMathMode(NSInteger mode) {
    require(mode >= 0 && mode <= 2, "unknown math mode %ld", mode);
    isMathSafe = mode == 0;
  }

  void setFunctions(NSInteger functions) {
    require(functions == 0 || functions == 1, "unknown set of math functions %ld", functions);
    areFunctionsPrecise = functions == 1;
  }

  void setFastMath(bool isEnabled) { isMathSafe = areFunctionsPrecise = !isEnabled; }
};

struct Function : DeviceResource {
  static constexpr auto NAME = "MTLFunction";
  std::shared_ptr<Kernel> kernel;
};

struct Library : DeviceResource {
  static constexpr auto NAME = "MTLLibrary";
  std::shared_ptr<Kernel> kernel;

  id newFunction(id name) {
    if (as<String>(name)->contents != kernel->name || isToFail()) return nil;
    auto function = makeFrom<Function>(*this);
    function->kernel = kernel;
    return own(function);
  }
};

}  // namespace

id Device::newLibrary(id source, id optionsObject, id *error) try {
  require(optionsObject, "with no options, fast math is on and the language version is unset");
  auto options = as<CompileOptions>(optionsObject);
  require(options->hasVersion, "the language version is unset");
  require(options->isMathSafe && options->areFunctionsPrecise, "fast math is on");
  if (!settings().buildError.empty()) return failWith(error, settings().buildError);
  if (isToFail()) return failWith(error, "the build was made to fail");
  auto library = makeFrom<Library>(*this);
  library->kernel = std::make_shared<Kernel>(as<String>(source)->contents);
  traceValue("hash", library->kernel->hash);
  return own(library);
} catch (const Violation &violation) {
  failWith(error, violation.message);
  throw;
}

id Device::newPipeline(id functionObject, id *error) try {
  auto function = as<Function>(functionObject);
  function->checkSameDevice(*this);
  if (isToFail()) return failWith(error, "the pipeline was made to fail");
  auto pipeline = makeFrom<Pipeline>(*this);
  pipeline->kernel = function->kernel;
  size_t bytes = 0;
  for (const Region *variable : pipeline->kernel->groupVariables) bytes += (variable->size + 15) / 16 * 16;
  require(bytes <= MAX_GROUP_BYTES, "%zu bytes of threadgroup memory is over the limit of %zu", bytes, MAX_GROUP_BYTES);
  require(pipeline->maxThreads() <= MAX_GROUP_SIZE, "%lu threads in a group is over the limit", pipeline->maxThreads());
  return own(pipeline);
} catch (const Violation &violation) {
  failWith(error, violation.message);
  throw;
}

void defineLibrary() {
  defineClass(CompileOptions::NAME, {method<allocate<CompileOptions>>("+new"),
                                     method<&CompileOptions::setLanguageVersion>("setLanguageVersion:"),
                                     method<&CompileOptions::setFastMath>("setFastMathEnabled:")});
  if (settings().hasMathMode)
    addMethods(objc_getClass(CompileOptions::NAME),
               {method<&CompileOptions::setMathMode>("setMathMode:"),
                method<&CompileOptions::setFunctions>("setMathFloatingPointFunctions:")});
  defineClass(Library::NAME, {method<&Library::newFunction>("newFunctionWithName:")});
  defineClass(Function::NAME, {});
  defineClass(Pipeline::NAME, {method<&Pipeline::maxThreads>("maxTotalThreadsPerThreadgroup"),
                               method<always<SIMD_WIDTH>>("threadExecutionWidth")});
}

}  // namespace standin
