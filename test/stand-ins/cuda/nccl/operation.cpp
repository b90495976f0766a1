#include "operation.h"

namespace standin {

void Operation::start(const Meeting &meeting) {
  patience.emplace();
  received.resize(incoming.size());
  hasArrived.resize(incoming.size());
  for (const auto &[peer, source, file] : outgoing) {
    std::string contents = terms + "\n";
    if (source.bytes) contents.append(source.data(), source.bytes);
    meeting.post(file, contents);
  }
}

bool Operation::receive(const Meeting &meeting, size_t index) {
  if (hasArrived[index]) return true;
  std::optional<std::string> contents = meeting.take(incoming[index].file);
  if (!contents) return false;
  std::string theirs = contents->substr(0, contents->find('\n'));
  if (theirs != terms) {
    throw Violation{CUDA_ERROR_LAUNCH_FAILED, text("rank %d has %s, but rank %d has %s", meeting.rank, terms.c_str(),
                                                   incoming[index].peer, theirs.c_str())};
  }
  received[index] = std::move(contents->erase(0, theirs.size() + 1));
  return hasArrived[index] = true;
}

bool Operation::attempt(const Meeting &meeting) {
  if (isOver) return true;
  if (!patience) start(meeting);
  std::optional<int> awaited;
  auto await = [&](int peer, auto isDone) {
    if (isDone()) return;
    // It may have done its part just before it left.
    if (meeting.hasLeft(peer) && !isDone())
      throw Violation{CUDA_ERROR_LAUNCH_FAILED, text("%s waits for rank %d, which has gone", name.c_str(), peer)};
    meeting.nudge(peer);
    awaited = peer;
  };
  for (size_t index = 0; index < incoming.size(); index++)
    await(incoming[index].peer, [&] { return receive(meeting, index); });
  for (const Message &message : outgoing) await(message.peer, [&] { return !meeting.has(message.file); });
  if (awaited) {
    patience->require(text("rank %d to match %s", *awaited, name.c_str()));
    return false;
  }
  finish(received);
  return isOver = true;
}

}  // namespace standin
