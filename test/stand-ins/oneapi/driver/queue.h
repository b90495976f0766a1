// Immediate command lists, whose work waits until the host does.
#pragma once
#include <span>
#include <vector>

#include "device.h"
#include "object.h"

namespace standin {

struct CommandList;

// A command's place in the order of running. The commands of one phase are unordered, and run last to first.
struct Position {
  uint64_t phase;
  int64_t negatedSerial;
  auto operator<=>(const Position &) const = default;
};

struct Event : Object {
  static constexpr const char *KIND = "event";
  enum class State { Reset, Pending, Signalled } state = State::Reset;
  uint32_t index;
  bool reachesHost;
  // These three describe a pending event.
  CommandList *list;
  Position position;
  bool wasQueried;

  explicit Event(Object &pool) : Object(KIND, &pool) {}
};

struct Command {
  std::string name;
  std::function<void()> run;
  std::vector<Object *> uses;
  // Host memory that it may change.
  std::vector<std::span<const char>> hostWrites;
  bool isBarrier = false;
  Event *signal = nullptr;
  std::vector<Event *> waits;
};

struct CommandList : Object {
  static constexpr const char *KIND = "command list";
  Device *device;
  bool computes, isInOrder, isSynchronous;

  explicit CommandList(Context &context) : Object(KIND, &context) {}
  void append(Command command, ze_event_handle_t signal, uint32_t waitCount, ze_event_handle_t *waits);
  // Runs a command, and only what must come before it.
  void complete(Position position);
  void completeAll();

 private:
  std::map<Position, Command> queued;
  uint64_t phase = 0;
  int64_t serial = 0;

  void runAndRetire(Position position);
};

bool queuedWorkWrites(std::span<const char> hostMemory);

}  // namespace standin
