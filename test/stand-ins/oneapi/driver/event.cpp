#include <utility>

#include "calls.h"
#include "queue.h"

namespace standin {
namespace {

struct EventPool : Object {
  static constexpr const char *KIND = "event pool";
  uint32_t capacity;
  bool isHostVisible;

  explicit EventPool(Context &context) : Object(KIND, &context) {}
};

Event &hostEvent(ze_event_handle_t handle) {
  Event &event = lookUp<Event>(handle);
  if (!static_cast<EventPool *>(event.parent)->isHostVisible) throw Violation{"the event's pool is not host-visible"};
  return event;
}

}  // namespace

void onEventPoolCreate(ze_context_handle_t context, const ze_event_pool_desc_t *description, uint32_t deviceCount,
                       ze_device_handle_t *devices, ze_event_pool_handle_t *handle) {
  checkStructure(description, ZE_STRUCTURE_TYPE_EVENT_POOL_DESC);
  for (ze_device_handle_t device : std::span(devices, deviceCount)) lookUpDevice(device);
  auto pool = std::make_unique<EventPool>(lookUp<Context>(context));
  pool->capacity = description->count;
  pool->isHostVisible = description->flags & ZE_EVENT_POOL_FLAG_HOST_VISIBLE;
  publish(handle, std::move(pool));
}

void onEventPoolDestroy(ze_event_pool_handle_t handle) { destroy<EventPool>(handle); }

void onEventCreate(ze_event_pool_handle_t poolHandle, const ze_event_desc_t *description, ze_event_handle_t *handle) {
  checkStructure(description, ZE_STRUCTURE_TYPE_EVENT_DESC);
  EventPool &pool = lookUp<EventPool>(poolHandle);
  uint32_t index = description->index;
  if (index >= pool.capacity) throw Violation{text("index %u is outside a pool of %u", index, pool.capacity)};
  for (Object *other : pool.children)
    if (static_cast<Event *>(other)->index == index) throw Violation{text("index %u of the pool is taken", index)};
  auto event = std::make_unique<Event>(pool);
  event->index = index;
  event->reachesHost = (description->signal | description->wait) & ZE_EVENT_SCOPE_FLAG_HOST;
  publish(handle, std::move(event));
}

void onEventDestroy(ze_event_handle_t handle) { destroy<Event>(handle); }

void onEventHostSynchronize(ze_event_handle_t handle, uint64_t timeout) {
  Event &event = hostEvent(handle);
  if (!event.reachesHost) throw Violation{"the event has no host scope, so the host may not see the work's results"};
  if (event.state == Event::State::Reset) {
    if (timeout == UINT64_MAX) throw Violation{"waits for ever on an event that nothing will signal"};
    throw Refusal{ZE_RESULT_NOT_READY};
  }
  if (event.state == Event::State::Pending) {
    if (timeout != UINT64_MAX && !std::exchange(event.wasQueried, true)) throw Refusal{ZE_RESULT_NOT_READY};
    event.list->complete(event.position);
  }
  if (contextOf(event).lost) throw Refusal{ZE_RESULT_ERROR_DEVICE_LOST};
}

void onEventQueryStatus(ze_event_handle_t handle) { onEventHostSynchronize(handle, 0); }

void onEventHostReset(ze_event_handle_t handle) {
  Event &event = hostEvent(handle);
  if (event.queuedUses) throw Violation{"queued work still uses this event"};
  event.state = Event::State::Reset;
}

}  // namespace standin
