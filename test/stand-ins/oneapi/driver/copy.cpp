#include <cstring>

#include "calls.h"
#include "execution/fault.h"
#include "memory.h"
#include "queue.h"

namespace standin {
namespace {

void accessHostMemory(const std::function<void()> &body) {
  if (auto fault = catchFault(body)) throw Violation{text("the host memory at %p is not accessible", fault->address)};
}

size_t digestOf(std::span<const char> memory) {
  size_t digest;
  accessHostMemory([&] { digest = std::hash<std::string_view>()({memory.data(), memory.size()}); });
  return digest;
}

// Records one end of a copy, and says whether it is on the host.
bool useEnd(Command &command, CommandList &list, std::span<const char> memory) {
  Allocation *allocation = findAllocation(list, *list.device, memory.data(), memory.size());
  if (allocation) command.uses.push_back(allocation);
  if (!allocation || !allocation->owner) return true;
  allocation->checkResident(*list.device);
  return false;
}

}  // namespace

void onCommandListAppendMemoryCopy(ze_command_list_handle_t handle, void *to, const void *from, size_t bytes,
                                   ze_event_handle_t signal, uint32_t waitCount, ze_event_handle_t *waits) {
  CommandList &list = lookUp<CommandList>(handle);
  std::span source(static_cast<const char *>(from), bytes), destination(static_cast<const char *>(to), bytes);
  Command command{.name = "copy"};
  bool fromHost = useEnd(command, list, source), toHost = useEnd(command, list, destination);
  traceValue("from", fromHost ? "host" : "device");
  traceValue("to", toHost ? "host" : "device");
  traceValue("bytes", bytes);
  if (size_t(std::abs(source.data() - destination.data())) < bytes)
    throw Violation{"the source and the destination overlap", ZE_RESULT_ERROR_OVERLAPPING_REGIONS};
  if (toHost) command.hostWrites.push_back(destination);

  std::optional<size_t> digest;
  if (fromHost && !queuedWorkWrites(source)) digest = digestOf(source);
  command.run = [=] {
    if (digest && digest != digestOf(source)) throw Violation{"the host source changed before its copy ran"};
    accessHostMemory([&] { std::memcpy(to, from, bytes); });
  };
  list.append(std::move(command), signal, waitCount, waits);
}

}  // namespace standin
