#pragma once
#include <functional>
#include <vector>

#include "../driver/memory.h"
#include "meeting.h"

namespace standin {

// Bytes of device memory, whose bounds have been checked. The default is none.
struct Span {
  Allocation *allocation = nullptr;
  uint64_t address = 0;
  size_t bytes = 0;

  char *data() const { return allocation->at(address); }
  Span block(int index, size_t blockBytes) const { return {allocation, address + index * blockBytes, blockBytes}; }
  bool overlaps(const Span &other) const {
    return address < other.address + other.bytes && other.address < address + bytes;
  }
};

// One call, as messages between ranks. It is over when this rank has taken all of its own, and its peers all of theirs.
class Operation {
 public:
  struct Message {
    int peer;
    Span source = {};
    std::string file = "";
  };

  bool isCollective = true;
  std::string name;
  std::string terms;  // What the other side must have been called with too.
  Span reads, writes;
  std::vector<Message> outgoing, incoming;
  // Gets the contents of the incoming messages, in their order.
  std::function<void(const std::vector<std::string> &)> finish = [](auto &) {};

  // Does what can be done without waiting, and says whether the operation is over.
  bool attempt(const Meeting &meeting);

 private:
  void start(const Meeting &meeting);
  bool receive(const Meeting &meeting, size_t index);

  std::optional<Patience> patience;  // From the first attempt.
  std::vector<std::string> received;
  std::vector<bool> hasArrived;
  bool isOver = false;
};

}  // namespace standin
