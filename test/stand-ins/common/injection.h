// Makes any call of a stand-in fail on demand. injection.ts is the other side.
//
// The plan is a small file, named by STAND_IN_FAULTS and mapped into memory. So a driver and its libraries count their
// calls together, and a test can move the failure while the process runs.
#pragma once
#include <sys/mman.h>

#include <cstdint>
#include <cstring>

#include "environment.h"

namespace standin {

enum class Injected : int32_t {
  NOTHING,
  ONCE,  // This call fails, with an error that passes, such as running out of memory.
  LOSS,  // The device is lost from this call on.
};

struct InjectionPlan {
  int32_t calls;   // How many there have been.
  int32_t failAt;  // The number of the call that fails, from 1.
  Injected manner;
  int32_t repeats;  // How many more calls of the same name fail with ONCE, to outlast a caller that tries again.
  int32_t hasFailed;
  char failedCall[108];
};
static_assert(sizeof(InjectionPlan) == 128);

// Null unless failures were asked for.
inline InjectionPlan *injectionPlan() {
  static InjectionPlan *plan = []() -> InjectionPlan * {
    std::string path = textSetting("STAND_IN_FAULTS");
    if (path.empty()) return nullptr;
    int file = open(path.c_str(), O_RDWR | O_CLOEXEC);
    if (file < 0 || lseek(file, 0, SEEK_END) != sizeof(InjectionPlan)) rejectSetting("STAND_IN_FAULTS", "a plan's file");
    void *mapped = mmap(nullptr, sizeof(InjectionPlan), PROT_READ | PROT_WRITE, MAP_SHARED, file, 0);
    if (mapped == MAP_FAILED) rejectSetting("STAND_IN_FAULTS", "a file that can be mapped");
    close(file);
    return static_cast<InjectionPlan *>(mapped);
  }();
  return plan;
}

// Counts a call that can fail, and says whether it is to. LOSS comes once: see isLossInjected.
inline Injected injectAt(const char *call) {
  InjectionPlan *plan = injectionPlan();
  if (!plan) return Injected::NOTHING;
  if (__atomic_add_fetch(&plan->calls, 1, __ATOMIC_SEQ_CST) == plan->failAt) {
    std::snprintf(plan->failedCall, sizeof plan->failedCall, "%s", call);
    plan->hasFailed = 1;
    return plan->manner;
  }
  if (!plan->hasFailed || plan->repeats == 0 || std::strcmp(call, plan->failedCall) != 0) return Injected::NOTHING;
  plan->repeats--;
  return Injected::ONCE;
}

// For a stand-in that does not keep, for each device, whether it is lost.
inline bool isLossInjected() {
  InjectionPlan *plan = injectionPlan();
  return plan && plan->hasFailed && plan->manner == Injected::LOSS;
}

}  // namespace standin
