#include "queue.h"

// This header declares the handle types, so Level Zero's own are not needed.
#include <sycl/ext/oneapi/backend/level_zero.hpp>

sycl::queue adopt(const NativeQueue& native, const sycl::async_handler& on_error) {
  constexpr auto level_zero = sycl::backend::ext_oneapi_level_zero;
  constexpr auto keep = sycl::ext::oneapi::level_zero::ownership::keep;

  // SYCL knows a device's handle only once it has listed the devices of its platform.
  sycl::make_platform<level_zero>(static_cast<ze_driver_handle_t>(native.driver)).get_devices();
  const auto device = sycl::make_device<level_zero>(static_cast<ze_device_handle_t>(native.device));
  const auto context =
      sycl::make_context<level_zero>({static_cast<ze_context_handle_t>(native.context), {device}, keep}, on_error);
  if (!native.list) return sycl::queue(context, device, on_error, sycl::property::queue::in_order());
  const auto list = static_cast<ze_command_list_handle_t>(native.list);
  return sycl::make_queue<level_zero>({list, device, keep, {sycl::property::queue::in_order()}}, context, on_error);
}
