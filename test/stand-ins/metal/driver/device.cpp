#include "device.h"

#include "foundation.h"
#include "settings.h"

namespace standin {
namespace {

id deviceName(id) { return makeString("Apple M1 (stand-in)"); }
uint64_t workingSetSize(id) { return settings().memoryBytes; }
NSUInteger maxBufferLength(id) { return settings().maxBufferBytes; }

bool supportsFamily(id, NSInteger family) {
  constexpr NSInteger APPLE_1 = 1001, APPLE_7 = 1007, MAC_2 = 2002, COMMON_1 = 3001, COMMON_3 = 3003, METAL_3 = 5001;
  return (family >= APPLE_1 && family <= APPLE_7) || (family >= COMMON_1 && family <= COMMON_3) || family == MAC_2 ||
         family == METAL_3;
}

}  // namespace

void Device::abandon() {
  if (unfinishedCount) report(text("the device was released with %zu unfinished command buffer(s)", unfinishedCount));
  reportLeaks(this);
}

void DeviceResource::belongTo(const Resource &parent) {
  device = parent.device;
  owner = std::static_pointer_cast<Device>(const_cast<Resource *>(device)->shared_from_this());
}

void defineDevice() {
  defineClass(Device::NAME, {
                                method<deviceName>("name"),
                                method<always<true>>("hasUnifiedMemory"),
                                method<supportsFamily>("supportsFamily:"),
                                method<workingSetSize>("recommendedMaxWorkingSetSize"),
                                method<maxBufferLength>("maxBufferLength"),
                                method<always<MAX_GROUP_BYTES>>("maxThreadgroupMemoryLength"),
                                method<&Device::newCommandQueue>("newCommandQueue"),
                                method<&Device::newBuffer>("newBufferWithLength:options:"),
                                method<&Device::newLibrary>("newLibraryWithSource:options:error:"),
                                method<&Device::newPipeline>("newComputePipelineStateWithFunction:error:"),
                            });
}

extern "C" id MTLCreateSystemDefaultDevice() {
  return call("MTLCreateSystemDefaultDevice", []() -> id {
    require(isLoaded("Metal") && isLoaded("CoreGraphics"), "Metal and CoreGraphics must both be loaded first");
    if (!settings().hasDevice || isToFail()) return nil;
    auto device = std::make_shared<Device>();
    device->device = device.get();
    return own(device);
  });
}

}  // namespace standin
