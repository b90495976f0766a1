// How calls end, the call trace, and the reporting of violations.
#pragma once
#include <level_zero/ze_api.h>

#include <functional>
#include <string>

#include "text.h"

namespace standin {

// Ends a call with a result that a correct program may meet, such as running out of memory.
struct Refusal {
  ze_result_t result;
};

// Ends a call, or queued work, that broke a rule.
struct Violation {
  std::string message;
  ze_result_t result = ZE_RESULT_ERROR_INVALID_ARGUMENT;
};

void report(const std::string &where, const std::string &message);

// Runs one call of the API under the driver's lock, traces it, and turns what it throws into a result.
ze_result_t runCall(const char *name, const std::function<void()> &body);

// Adds `name=value` to the current call's line in the trace.
void traceValue(const char *name, const std::string &value);
inline void traceValue(const char *name, uint64_t value) { traceValue(name, std::to_string(value)); }

// Checks the head of a descriptor, or of a structure to be filled.
template <typename Structure>
void checkStructure(const Structure *structure, ze_structure_type_t type, bool mayBeExtended = false) {
  if (structure->stype != type) throw Violation{text("stype is %#x, and should be %#x", structure->stype, type)};
  if (structure->pNext && !mayBeExtended) throw Violation{"pNext is not null, and no extension applies"};
}

}  // namespace standin
