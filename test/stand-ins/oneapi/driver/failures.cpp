#include "failures.h"

#include "calls.h"
#include "injection.h"
#include "layers.h"
#include "queue.h"

namespace standin {
namespace {

// The device of the call at which a loss was injected. If that call had none, all are lost.
const Device *lostDevice = nullptr;

// Retires the work of a lost context, none of which runs.
void dropWork(Context &context) {
  context.lost = true;
  for (Object *child : context.children)
    if (auto *list = dynamic_cast<CommandList *>(child)) list->completeAll();
}

ze_result_t shortageIn(std::string_view name) {
  bool takesDeviceMemory = name == "zeMemAllocDevice" || name == "zeContextMakeMemoryResident" ||
                           name == "zeKernelCreate" || name.starts_with("zeCommandList");
  return takesDeviceMemory ? ZE_RESULT_ERROR_OUT_OF_DEVICE_MEMORY : ZE_RESULT_ERROR_OUT_OF_HOST_MEMORY;
}

}  // namespace

void runOrFail(std::string_view name, std::initializer_list<const void *> arguments,
               const std::function<void()> &body) {
  watchLeakChecker();
  Context *context = nullptr;
  Device *device = nullptr;
  for (const void *argument : arguments) {
    auto entry = liveObjects().find(argument);
    if (!context && entry != liveObjects().end()) context = &contextOf(*entry->second);
    if (!device) device = findDevice(argument);
  }
  if (context && device) context->device = device;
  if (context) device = context->device;

  Injected injected = injectAt(name.data());
  if (injected == Injected::LOSS) lostDevice = device;
  bool isLost = (isLossInjected() && (!lostDevice || device == lostDevice)) || (context && context->lost);
  if (context && isLost) dropWork(*context);

  // These always do their work, so that whatever is left at the end is the caller's leak.
  if (name.ends_with("Destroy") || name == "zeMemFree") {
    body();
    if (injected != Injected::NOTHING) throw Refusal{isLost ? ZE_RESULT_ERROR_DEVICE_LOST : shortageIn(name)};
    return;
  }
  // Intel's driver does not look for a hang in a query.
  if (isLost) throw Refusal{name == "zeEventQueryStatus" ? ZE_RESULT_NOT_READY : ZE_RESULT_ERROR_DEVICE_LOST};
  isBuildToFail = injected == Injected::ONCE && name == "zeModuleCreate";
  if (injected == Injected::ONCE && !isBuildToFail) throw Refusal{shortageIn(name)};
  body();
}

void onDeviceGetStatus(ze_device_handle_t handle) {
  const Device *device = &lookUpDevice(handle);
  for (auto &[_, object] : liveObjects())
    if (Context &context = contextOf(*object); context.device == device && context.lost)
      throw Refusal{ZE_RESULT_ERROR_DEVICE_LOST};
}

}  // namespace standin
