// The tables through which the loader finds the driver's calls.
#include "calls.h"
#include "failures.h"
#include "report.h"

namespace standin {
namespace {

#define ENTRY(name, body)                                                                                   \
  [](auto... arguments) {                                                                                   \
    return runCall(name, [&] { runOrFail(name, {addressIn(arguments)...}, [&] { body(arguments...); }); }); \
  }

ze_dditable_t makeTables() {
  ze_dditable_t tables{};
  tables.Global.pfnInit = ENTRY("zeInit", onInit);
#define FILL_ENTRY(table, call) tables.table.pfn##call = ENTRY("ze" #table #call, on##table##call);
  EACH_CALL(FILL_ENTRY)
  return tables;
}

// Only filled entries are written, since the loader's table is shorter than ours if the headers are the newer.
template <typename Table>
ze_result_t copyTable(const Table &source, Table *destination) {
  auto *entries = reinterpret_cast<void *const *>(&source);
  for (size_t index = 0; index < sizeof source / sizeof *entries; index++)
    if (entries[index]) reinterpret_cast<void **>(destination)[index] = entries[index];
  return ZE_RESULT_SUCCESS;
}

}  // namespace
}  // namespace standin

#define EXPORT_TABLE(table)                                                                                \
  ze_result_t zeGet##table##ProcAddrTable(ze_api_version_t, decltype(ze_dditable_t::table) *destination) { \
    return standin::copyTable(standin::makeTables().table, destination);                                   \
  }

EXPORT_TABLE(Global)
EXPORT_TABLE(Driver)
EXPORT_TABLE(Device)
EXPORT_TABLE(Context)
EXPORT_TABLE(CommandQueue)
EXPORT_TABLE(CommandList)
EXPORT_TABLE(Event)
EXPORT_TABLE(EventPool)
EXPORT_TABLE(Fence)
EXPORT_TABLE(Image)
EXPORT_TABLE(Kernel)
EXPORT_TABLE(Mem)
EXPORT_TABLE(Module)
EXPORT_TABLE(ModuleBuildLog)
EXPORT_TABLE(PhysicalMem)
EXPORT_TABLE(Sampler)
EXPORT_TABLE(VirtualMem)
