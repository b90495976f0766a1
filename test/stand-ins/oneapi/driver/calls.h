// Every call that the stand-in implements. CALL(Mem, Free) is zeMemFree, and its body is the function onMemFree.
#pragma once
#include <level_zero/ze_ddi.h>

#include <type_traits>

#define EACH_CALL(CALL)                        \
  CALL(Driver, Get)                            \
  CALL(Driver, GetApiVersion)                  \
  CALL(Driver, GetProperties)                  \
  CALL(Driver, GetExtensionProperties)         \
  CALL(Device, Get)                            \
  CALL(Device, GetStatus)                      \
  CALL(Device, GetProperties)                  \
  CALL(Device, GetComputeProperties)           \
  CALL(Device, GetModuleProperties)            \
  CALL(Device, GetMemoryProperties)            \
  CALL(Device, GetCommandQueueGroupProperties) \
  CALL(Context, Create)                        \
  CALL(Context, Destroy)                       \
  CALL(Context, MakeMemoryResident)            \
  CALL(CommandList, CreateImmediate)           \
  CALL(CommandList, Destroy)                   \
  CALL(CommandList, AppendBarrier)             \
  CALL(CommandList, AppendMemoryCopy)          \
  CALL(CommandList, AppendLaunchKernel)        \
  CALL(EventPool, Create)                      \
  CALL(EventPool, Destroy)                     \
  CALL(Event, Create)                          \
  CALL(Event, Destroy)                         \
  CALL(Event, HostSynchronize)                 \
  CALL(Event, QueryStatus)                     \
  CALL(Event, HostReset)                       \
  CALL(Mem, AllocDevice)                       \
  CALL(Mem, AllocHost)                         \
  CALL(Mem, Free)                              \
  CALL(Module, Create)                         \
  CALL(Module, Destroy)                        \
  CALL(Module, GetNativeBinary)                \
  CALL(ModuleBuildLog, GetString)              \
  CALL(ModuleBuildLog, Destroy)                \
  CALL(Kernel, Create)                         \
  CALL(Kernel, Destroy)                        \
  CALL(Kernel, SetGroupSize)                   \
  CALL(Kernel, SetArgumentValue)               \
  CALL(Kernel, GetProperties)

namespace standin {

// A body takes the parameters of Intel's declaration, and throws a Refusal or a Violation instead of returning errors.
template <typename... Parameters>
auto bodyOf(ze_result_t (*)(Parameters...)) -> void (*)(Parameters...);

#define DECLARE_BODY(table, call) std::remove_pointer_t<decltype(bodyOf(ze##table##call))> on##table##call;
EACH_CALL(DECLARE_BODY)
void onInit(ze_init_flags_t flags);

}  // namespace standin
