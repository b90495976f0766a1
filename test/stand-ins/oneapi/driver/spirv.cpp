#include "spirv.h"

#include <map>
#include <span>

#include "report.h"

namespace standin {
namespace {

enum Opcode : uint32_t {
  OpMemoryModel = 14,
  OpEntryPoint = 15,
  OpExecutionMode = 16,
  OpCapability = 17,
  OpTypeInt = 21,
  OpTypeFloat = 22,
  OpTypePointer = 32,
  OpTypeFunction = 33,
  OpFunction = 54,
  OpVariable = 59,
};
constexpr uint32_t HEADER_WORDS = 5, PHYSICAL_64 = 2, OPENCL_MODEL = 2, KERNEL_MODEL = 6, FLOAT64_CAPABILITY = 10;
constexpr uint32_t LOCAL_SIZE_MODE = 17, SUBGROUP_SIZE_MODE = 35, CROSS_WORKGROUP = 5;

using Words = std::span<const uint32_t>;

struct InterfaceReader {
  Interface interface;
  uint32_t kernelId = 0;
  std::map<uint32_t, Parameter> parameterTypes;
  std::map<uint32_t, Words> functionTypes;

  void read(uint32_t opcode, Words operands) {
    switch (opcode) {
      case OpCapability: interface.usesFloat64 |= operands[0] == FLOAT64_CAPABILITY; break;
      case OpMemoryModel:
        if (operands[0] != PHYSICAL_64 || operands[1] != OPENCL_MODEL)
          throw Violation{"the memory model must be Physical64 OpenCL"};
        break;
      case OpEntryPoint:
        if (operands[0] != KERNEL_MODEL || kernelId) throw Violation{"the module must have exactly one kernel"};
        kernelId = operands[1];
        interface.name = reinterpret_cast<const char *>(&operands[2]);
        break;
      case OpExecutionMode: readMode(operands[1], operands.subspan(2)); break;
      case OpTypeInt:
      case OpTypeFloat: parameterTypes[operands[0]] = {operands[1] / 8, false}; break;
      case OpTypePointer:
        if (operands[1] == CROSS_WORKGROUP) parameterTypes[operands[0]] = {sizeof(void *), true};
        break;
      case OpTypeFunction: functionTypes[operands[0]] = operands.subspan(2); break;
      case OpVariable:
        if (operands[2] == CROSS_WORKGROUP) throw Violation{"the stand-in does not implement CrossWorkgroup variables"};
        break;
      case OpFunction:
        if (operands[1] == kernelId) readParameters(functionTypes[operands[3]]);
        break;
    }
  }

  void readMode(uint32_t mode, Words values) {
    if (mode == SUBGROUP_SIZE_MODE) interface.subgroupSize = values[0];
    if (mode != LOCAL_SIZE_MODE) return;
    if (values[1] != 1 || values[2] != 1) throw Violation{"the group size is over the limit of one dimension"};
    interface.groupSize = values[0];
  }

  void readParameters(Words types) {
    for (uint32_t type : types) {
      if (!parameterTypes.contains(type)) throw Violation{"a parameter is neither a number nor a global pointer"};
      interface.parameters.push_back(parameterTypes[type]);
    }
  }
};

}  // namespace

Interface readInterface(const std::string &spirv) {
  Words words(reinterpret_cast<const uint32_t *>(spirv.data()), spirv.size() / sizeof(uint32_t));
  InterfaceReader reader;
  for (size_t at = HEADER_WORDS; at < words.size(); at += words[at] >> 16)
    reader.read(words[at] & 0xffff, words.subspan(at + 1, (words[at] >> 16) - 1));
  return reader.interface;
}

}  // namespace standin
