#include "queue.h"

#include "calls.h"
#include "settings.h"

namespace standin {
namespace {

// ZE_COMMAND_QUEUE_FLAG_IN_ORDER, which is newer than the oldest headers that the stand-in builds with.
constexpr ze_command_queue_flags_t IN_ORDER_FLAG = ZE_BIT(1);
constexpr uint32_t FIRST_VERSION_WITH_IN_ORDER = ZE_MAKE_VERSION(1, 7);

auto &commandsThatWriteHostMemory = *new std::set<const Command *>;

Event &eventFor(CommandList &list, ze_event_handle_t handle) {
  Event &event = lookUp<Event>(handle);
  checkSameContext(list, event);
  return event;
}

}  // namespace

void CommandList::append(Command command, ze_event_handle_t signal, uint32_t waitCount, ze_event_handle_t *waits) {
  for (ze_event_handle_t handle : std::span(waits, waitCount)) {
    Event &event = eventFor(*this, handle);
    if (event.state == Event::State::Reset) throw Violation{"waits for an event that nothing will signal"};
    command.waits.push_back(&event);
    command.uses.push_back(&event);
  }
  if (signal) {
    command.signal = &eventFor(*this, signal);
    if (command.signal->state != Event::State::Reset) throw Violation{"signals an event that is not reset"};
    command.uses.push_back(command.signal);
  }
  if (contextOf(*this).lost) throw Refusal{ZE_RESULT_ERROR_DEVICE_LOST};

  bool hasOwnPhase = isInOrder || command.isBarrier;
  Position position{phase += hasOwnPhase, -++serial};
  phase += hasOwnPhase;
  if (Event *event = command.signal) {
    event->state = Event::State::Pending;
    event->list = this;
    event->position = position;
    event->wasQueried = false;
  }
  command.uses.push_back(this);
  for (Object *object : command.uses) object->queuedUses++;
  const Command &stored = queued[position] = std::move(command);
  if (!stored.hostWrites.empty()) commandsThatWriteHostMemory.insert(&stored);

  if (!isSynchronous) return;
  complete(position);
  if (contextOf(*this).lost) throw Refusal{ZE_RESULT_ERROR_DEVICE_LOST};
}

void CommandList::complete(Position position) {
  while (queued.begin()->first.phase < position.phase) runAndRetire(queued.begin()->first);
  runAndRetire(position);
}

void CommandList::completeAll() {
  while (!queued.empty()) runAndRetire(queued.begin()->first);
}

void CommandList::runAndRetire(Position position) {
  Command &command = queued.at(position);
  for (Event *event : command.waits)
    if (event->state == Event::State::Pending) event->list->complete(event->position);
  Context &context = contextOf(*this);
  try {
    if (!context.lost && command.run) command.run();
  } catch (const Violation &violation) {
    report(command.name, violation.message);
    context.lost = true;
  }
  if (command.signal) command.signal->state = Event::State::Signalled;
  for (Object *object : command.uses) object->queuedUses--;
  commandsThatWriteHostMemory.erase(&command);
  queued.erase(position);
}

bool queuedWorkWrites(std::span<const char> memory) {
  for (const Command *command : commandsThatWriteHostMemory)
    for (auto written : command->hostWrites)
      if (written.data() < memory.data() + memory.size() && memory.data() < written.data() + written.size())
        return true;
  return false;
}

void onCommandListCreateImmediate(ze_context_handle_t context, ze_device_handle_t device,
                                  const ze_command_queue_desc_t *description, ze_command_list_handle_t *handle) {
  checkStructure(description, ZE_STRUCTURE_TYPE_COMMAND_QUEUE_DESC);
  if (description->ordinal >= QUEUE_GROUP_COUNT || description->index != 0)
    throw Violation{text("there is no queue %u in group %u", description->index, description->ordinal)};
  auto list = std::make_unique<CommandList>(lookUp<Context>(context));
  list->device = &lookUpDevice(device);
  list->computes = description->ordinal == COMPUTE_QUEUE_GROUP;
  list->isInOrder = description->flags & IN_ORDER_FLAG;
  list->isSynchronous = description->mode == ZE_COMMAND_QUEUE_MODE_SYNCHRONOUS;
  traceValue("inOrder", list->isInOrder);
  if (list->isInOrder && settings().apiVersion < FIRST_VERSION_WITH_IN_ORDER)
    throw Violation{"the in-order flag needs a driver of API version 1.7", ZE_RESULT_ERROR_INVALID_ENUMERATION};
  publish(handle, std::move(list));
}

void onCommandListDestroy(ze_command_list_handle_t handle) { destroy<CommandList>(handle); }

void onCommandListAppendBarrier(ze_command_list_handle_t list, ze_event_handle_t signal, uint32_t waitCount,
                                ze_event_handle_t *waits) {
  lookUp<CommandList>(list).append({.name = "barrier", .isBarrier = true}, signal, waitCount, waits);
}

}  // namespace standin
