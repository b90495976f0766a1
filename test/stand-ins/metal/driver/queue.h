#pragma once
#include <deque>
#include <set>
#include <vector>

#include "buffer.h"

namespace standin {

struct CommandBuffer;

struct Queue : DeviceResource {
  static constexpr auto NAME = "MTLCommandQueue";
  std::deque<std::shared_ptr<CommandBuffer>> committed;
  size_t unfinishedCount = 0;
  bool hasFailed = false;

  id commandBuffer();
};

struct CommandBuffer : DeviceResource {
  static constexpr auto NAME = "MTLCommandBuffer";
  enum Status : NSUInteger { NotEnqueued = 0, Committed = 2, Scheduled = 3, Completed = 4, Failed = 5 };

  std::shared_ptr<Queue> queue;
  bool hasOpenEncoder = false;

  // Throws unless an encoder may be opened.
  void checkEncodable() const;
  void add(std::function<void()> command) { commands.push_back(std::move(command)); }
  // Keeps the buffer until this has run, and notes which bytes it uses.
  void use(const std::shared_ptr<Buffer> &buffer, size_t offset, size_t bytes);

  void commit();
  void waitUntilCompleted();
  Status status();
  id error();
  void abandon() override;

  // These are beside the encoders.
  id computeEncoder();
  id blitEncoder();

 private:
  Status state = NotEnqueued;
  std::string failure;
  std::vector<std::function<void()>> commands;
  std::set<std::shared_ptr<Buffer>> buffers;

  void run();
  void finish();
};

}  // namespace standin
