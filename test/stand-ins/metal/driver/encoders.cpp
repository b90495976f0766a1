#include <cstring>

#include "dispatch.h"
#include "library.h"
#include "queue.h"

namespace standin {
namespace {

struct Encoder : DeviceResource {
  static constexpr auto NAME = "MTLCommandEncoder";
  // Null once encoding has ended.
  std::shared_ptr<CommandBuffer> commands;

  CommandBuffer &target() const {
    require(commands != nullptr, "the encoder has ended");
    return *commands;
  }

  void endEncoding() {
    target().hasOpenEncoder = false;
    commands.reset();
    forgetState();
  }

  virtual void forgetState() {}

  void abandon() override {
    if (commands) report("an encoder was released without endEncoding");
  }
};

struct ComputeEncoder : Encoder {
  static constexpr auto NAME = "MTLComputeCommandEncoder";
  std::shared_ptr<Pipeline> pipeline;
  std::map<size_t, Binding> bindings;

  void forgetState() override { bindings.clear(); }

  void setPipeline(id object) {
    pipeline = as<Pipeline>(object);
    target().checkSameDevice(*pipeline);
  }

  void bind(NSUInteger index, Binding binding) {
    target();
    require(index < BUFFER_SLOTS, "index %lu is past the limit of 31 buffers", index);
    bindings[index] = std::move(binding);
  }

  void setBuffer(id object, NSUInteger offset, NSUInteger index) {
    bind(index, {});
    if (!object) return;
    auto buffer = as<Buffer>(object);
    buffer->checkRange(offset, 1);
    require(offset % 4 == 0, "the offset %lu is not a multiple of 4", offset);
    bind(index, {buffer, offset});
  }

  void setBytes(const char *bytes, NSUInteger length, NSUInteger index) {
    require(bytes && length, "there are no bytes");
    require(length <= MAX_INLINE_BYTES, "%lu bytes is over the limit of 4 KB", length);
    bind(index, {.bytes = {bytes, length}});
  }

  void dispatch(MTLSize groups, MTLSize threads) {
    CommandBuffer &commands = target();
    traceValue("groups", groups.width);
    traceValue("groupSize", threads.width);
    require(pipeline != nullptr, "no pipeline is set");
    for (MTLSize size : {groups, threads})
      require(size.width && size.width <= UINT32_MAX && size.height == 1 && size.depth == 1,
              "a size of %lu by %lu by %lu is empty, too large or not one-dimensional", size.width, size.height,
              size.depth);
    require(threads.width <= pipeline->maxThreads(), "%lu threads is over the pipeline's limit of %lu", threads.width,
            pipeline->maxThreads());
    require(groups.width * threads.width <= UINT32_MAX, "the grid has 2^32 threads or more");

    Dispatch dispatch{pipeline->kernel, {}, uint32_t(groups.width), uint32_t(threads.width)};
    const KernelInterface &interface = pipeline->kernel->interface;
    for (size_t index = 0; index < BUFFER_SLOTS; index++) {
      if (!(interface.buffers >> index & 1)) continue;
      const auto &[buffer, offset, bytes] = dispatch.bindings[index] = bindings[index];
      require(buffer || !bytes.empty(), "buffer %zu is not bound", index);
      require(buffer || !(interface.writableBuffers >> index & 1), "buffer %zu is writable, but set as bytes", index);
      if (buffer) commands.use(buffer, offset, buffer->region->size - offset);
    }
    commands.add(std::move(dispatch));
  }
};

struct BlitEncoder : Encoder {
  static constexpr auto NAME = "MTLBlitCommandEncoder";

  void copy(id sourceObject, NSUInteger from, id destinationObject, NSUInteger to, NSUInteger size) {
    auto source = as<Buffer>(sourceObject), destination = as<Buffer>(destinationObject);
    traceValue("bytes", size);
    require((from | to | size) % 4 == 0, "misaligned: on macOS the offsets and the size must be multiples of 4");
    require(size && size <= size_t(2) << 30, "a copy of %lu bytes is empty or over 2 GiB", size);
    require(source != destination || from + size <= to || to + size <= from, "the ranges overlap");
    target().use(source, from, size);
    target().use(destination, to, size);
    target().add([=] { std::memcpy(destination->region->start + to, source->region->start + from, size); });
  }
};

template <typename T>
id openEncoder(CommandBuffer &commands) {
  commands.checkEncodable();
  if (isToFail()) return nil;
  commands.hasOpenEncoder = true;
  auto encoder = makeFrom<T>(commands);
  encoder->commands = std::static_pointer_cast<CommandBuffer>(commands.shared_from_this());
  return autorelease(own(encoder));
}

}  // namespace

id CommandBuffer::computeEncoder() { return openEncoder<ComputeEncoder>(*this); }

id CommandBuffer::blitEncoder() { return openEncoder<BlitEncoder>(*this); }

void defineEncoders() {
  defineClass(Encoder::NAME, {method<&Encoder::endEncoding>("endEncoding")});
  defineClass(ComputeEncoder::NAME,
              {method<&ComputeEncoder::setPipeline>("setComputePipelineState:"),
               method<&ComputeEncoder::setBuffer>("setBuffer:offset:atIndex:"),
               method<&ComputeEncoder::setBytes>("setBytes:length:atIndex:"),
               method<&ComputeEncoder::dispatch>("dispatchThreadgroups:threadsPerThreadgroup:")},
              Encoder::NAME);
  defineClass(BlitEncoder::NAME,
              {method<&BlitEncoder::copy>("copyFromBuffer:sourceOffset:toBuffer:destinationOffset:size:")},
              Encoder::NAME);
}

}  // namespace standin
