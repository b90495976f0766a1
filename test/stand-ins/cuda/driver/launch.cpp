#include "launch.h"

#include <cstring>

#include "memory.h"
#include "stream.h"

namespace standin {
namespace {

void requireWithin(const char *what, u64 value, u64 lowest, u64 highest) {
  if (value >= lowest && value <= highest) return;
  throw Violation{CUDA_ERROR_INVALID_VALUE,
                  text("%s is %llu, but must be from %llu to %llu", what, value, lowest, highest)};
}

void checkLimits(const Launch &launch) {
  constexpr const char *GRID_NAMES[] = {"grid x", "grid y", "grid z"},
                       *BLOCK_NAMES[] = {"block x", "block y", "block z"};
  const Function &function = *launch.function;
  for (int axis = 0; axis < 3; axis++) {
    u32 required = function.kernel->requiredSize[axis];
    requireWithin(GRID_NAMES[axis], launch.grid[axis], 1, MAXIMUM_GRID[axis]);
    requireWithin(BLOCK_NAMES[axis], launch.block[axis], required ? required : 1,
                  required ? required : MAXIMUM_BLOCK[axis]);
  }
  requireWithin("the number of threads in a block", launch.threadsPerBlock(), 1, function.maximumThreads());
  u64 sharedBytes = u64(function.bytesIn(SPACE_SHARED)) + launch.dynamicSharedBytes;
  requireWithin("the size of shared memory", sharedBytes, 0, MAXIMUM_SHARED_BYTES);
  requireWithin("the size of the parameters", function.bytesIn(SPACE_PARAM), 0, MAXIMUM_PARAMETER_BYTES);
}

void copyArguments(Launch &launch, void **pointers) {
  for (u32 position = 0; position < launch.function->kernel->parameterCount; position++) {
    require(pointers && pointers[position], "an argument is missing");
    const char *argument = static_cast<const char *>(pointers[position]);
    launch.arguments.emplace_back(argument, argument + launch.function->variable(position).bytes);
  }
}

// PTX does not say which arguments are pointers, but device addresses are too unusual to be anything else.
std::vector<Resource *> resourcesUsedBy(const Launch &launch) {
  std::vector<Resource *> uses{launch.function->module};
  for (const std::vector<char> &argument : launch.arguments) {
    for (size_t offset = 0; offset + sizeof(u64) <= argument.size(); offset += sizeof(u64)) {
      u64 word;
      std::memcpy(&word, &argument[offset], sizeof word);
      if (Allocation *allocation = findAllocation(word)) uses.push_back(allocation);
    }
  }
  return uses;
}

}  // namespace
}  // namespace standin

using namespace standin;

CUresult cuLaunchKernel(CUfunction function, unsigned gridX, unsigned gridY, unsigned gridZ, unsigned blockX,
                        unsigned blockY, unsigned blockZ, unsigned sharedBytes, CUstream streamHandle, void **arguments,
                        void **extra) {
  std::string traced = text("function=%p grid=%u,%u,%u block=%u,%u,%u shared=%u stream=%p", function, gridX, gridY,
                            gridZ, blockX, blockY, blockZ, sharedBytes, streamHandle);
  return call(__func__, traced, [&] {
    Stream &stream = lookUpStream(streamHandle);
    Launch launch{&lookUpFunction(function), {gridX, gridY, gridZ}, {blockX, blockY, blockZ}, sharedBytes, {}};
    require(!extra, "the stand-in takes arguments only through kernelParams");
    checkLimits(launch);
    copyArguments(launch, arguments);
    std::string name = std::string("kernel ") + launch.function->kernel->name;
    stream.enqueue(name, resourcesUsedBy(launch), [launch]() mutable {
      try {
        execute(launch);
      } catch (Violation &violation) {
        violation.message += " of " + launch.function->module->ptxFile;
        throw;
      }
    });
  });
}
