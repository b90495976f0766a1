#include "report.h"

#include <algorithm>
#include <mutex>

#include "environment.h"
#include "layers.h"
#include "settings.h"

namespace standin {
namespace {

std::mutex driverLock;
std::string &tracedLine = *new std::string;

}  // namespace

void report(const std::string &where, const std::string &message) {
  std::string line = "oneAPI stand-in violation: " + where + ": " + message;
  std::ranges::replace(line, '\n', ' ');
  std::fprintf(stderr, "%s\n", line.c_str());
  appendLine(settings().violationsFile, line);
}

void traceValue(const char *name, const std::string &value) {
  if (!settings().traceFile.empty()) tracedLine += std::string(" ") + name + "=" + value;
}

ze_result_t runCall(const char *name, const std::function<void()> &body) {
  std::lock_guard lock(driverLock);
  callReachedDriver = true;
  tracedLine = name;
  ze_result_t result = ZE_RESULT_SUCCESS;
  try {
    body();
  } catch (const Refusal &refusal) {
    result = refusal.result;
  } catch (const std::bad_alloc &) {
    result = ZE_RESULT_ERROR_OUT_OF_HOST_MEMORY;
  } catch (const Violation &violation) {
    report(name, violation.message);
    result = violation.result;
  }
  if (result != ZE_RESULT_SUCCESS) traceValue("result", text("%#x", result));
  if (!settings().traceFile.empty()) appendLine(settings().traceFile, tracedLine);
  return result;
}

}  // namespace standin
