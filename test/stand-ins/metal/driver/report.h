// How calls end, the call trace, and the reporting of violations.
#pragma once
#include <functional>
#include <string>

#include "injection.h"
#include "text.h"

namespace standin {

// Ends a call, or queued work, that broke a rule.
struct Violation {
  std::string message;
};

// Reports a broken rule, and lets the call go on.
void report(const std::string &message);

// Runs one call under the driver's lock, traces it, and reports what it throws.
void runCall(const char *name, const std::function<void()> &body);

// Counts the current call as one that can fail, and says whether it is to. A lost GPU fails only command buffers.
bool isToFail();

// Adds `name=value` to the current call's line in the trace.
void traceValue(const char *name, const std::string &value);
inline void traceValue(const char *name, uint64_t value) { traceValue(name, std::to_string(value)); }

// Throws a Violation unless the condition holds.
template <typename... Values>
void require(bool condition, const char *format, Values... values) {
  if (condition) return;
  if constexpr (sizeof...(values) == 0) throw Violation{format};
  else throw Violation{text(format, values...)};
}

}  // namespace standin
