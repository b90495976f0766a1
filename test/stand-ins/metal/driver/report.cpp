#include "report.h"

#include <algorithm>
#include <mutex>

#include "settings.h"

namespace standin {
namespace {

std::mutex driverLock;
const char *currentCall;
std::string &tracedValues = *new std::string;

}  // namespace

void report(const std::string &message) {
  std::string line = std::string("Metal stand-in violation: ") + currentCall + ": " + message;
  std::ranges::replace(line, '\n', ' ');
  std::fprintf(stderr, "%s\n", line.c_str());
  appendLine(settings().violationsFile, line);
}

bool isToFail() { return injectAt(currentCall) == Injected::ONCE; }

void traceValue(const char *name, const std::string &value) {
  if (!settings().traceFile.empty()) tracedValues += std::string(" ") + name + "=" + value;
}

void runCall(const char *name, const std::function<void()> &body) {
  std::lock_guard lock(driverLock);
  currentCall = name;
  tracedValues.clear();
  try {
    body();
  } catch (const Violation &violation) {
    report(violation.message);
  } catch (const std::bad_alloc &) {
    report("the stand-in ran out of host memory");
  }
  if (!settings().traceFile.empty()) appendLine(settings().traceFile, name + tracedValues);
}

}  // namespace standin
