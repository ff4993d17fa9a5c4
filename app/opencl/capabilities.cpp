#include "opencl/capabilities.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "opencl/api.hpp"

namespace mb {
namespace {

constexpr std::size_t kib = 1024;
constexpr std::size_t mib = kib * kib;

/// 0 for other vendors' drivers.
cl_uint nvidia_generation(const DeviceInfo& device) {
  cl_uint major = 0;
  if (device.platform == "NVIDIA CUDA") cl::Device(device.id).getInfo(CL_DEVICE_COMPUTE_CAPABILITY_MAJOR_NV, &major);
  return major;
}

/// Faint powers are denormal halves, so a device that flushes those is of no use.
bool has_half_extension(const DeviceInfo& device) {
  const cl::Device handle(device.id);
  return handle.getInfo<CL_DEVICE_EXTENSIONS>().find("cl_khr_fp16") != std::string::npos &&
         (handle.getInfo<CL_DEVICE_HALF_FP_CONFIG>() & CL_FP_DENORM) != 0;
}

}  // namespace

Capabilities capabilities_of(const DeviceInfo& device, const Tuning& tuning) {
  if (tuning.portable) return {32 * kib, 256, device.is_gpu, HalfArithmetic::none};
  const cl_uint generation = nvidia_generation(device);
  const HalfArithmetic half = generation >= 8                               ? HalfArithmetic::assembly
                              : device.is_gpu && has_half_extension(device) ? HalfArithmetic::extension
                                                                            : HalfArithmetic::none;
  // NVIDIA reports 48 KiB for every card, but static arrays may fill what the chip has.
  const std::size_t local_memory = generation == 9 ? 227 * kib : device.local_memory;
  return {local_memory, device.max_group_size, device.is_gpu, tuning.half_arithmetic.value_or(half)};
}

Tuning fit_to_device(Tuning tuning, const DeviceInfo& device, const Capabilities& capabilities, const Notes& notes) {
  const auto fit = [&](const char* name, int& value, int fitted, const std::string& limit) {
    if (value != fitted) notes(verbosity::always, fmt::format("{} {}: {}; using {}.", name, value, limit, fitted));
    value = fitted;
  };
  const auto fit_group = [&](const char* name, int& size, int preferred, int most) {
    if (size == 0) size = preferred;
    most = std::min(most, capabilities.max_group_size);
    fit(name, size, static_cast<int>(std::bit_floor<unsigned>(std::clamp(size, 32, most))),
        fmt::format("this work-group size is a power of two from 32 to {} here", most));
  };
  // A pulse work-item needs up to 168 registers, and 112 bytes of local memory beside the windows.
  fit_group("-pref_wg_size", tuning.pulse_group_size, 128, capabilities.local_memory < 48 * kib ? 128 : 256);
  fit_group("-tune 1", tuning.triplet_group_size, 256, 512);
  fit_group("-tune 2", tuning.gaussian_group_size, 128, capabilities.local_memory < 48 * kib ? 128 : 256);
  if (tuning.pulse_groups_per_unit == 0) tuning.pulse_groups_per_unit = 4;

  // Both queues' buffers come to under four times the largest. The kernels index them with 32 bits.
  const std::size_t share = device.memory / std::max(tuning.instances, 1) / mib;
  const int most = static_cast<int>(std::clamp<std::size_t>(std::min(device.max_buffer / mib, share / 5), 1, 2048));
  if (tuning.buffer_mib == 0) {
    tuning.buffer_mib = std::min(tuning.scale_to_device ? std::clamp<int>(share / 12, 16, 256) : 128, most);
  }
  fit("-sbs", tuning.buffer_mib, std::min(tuning.buffer_mib, most), fmt::format("the most here is {} MiB", most));

  if (tuning.precision == Precision::half && capabilities.half == HalfArithmetic::none) {
    tuning.precision = Precision::mixed;
  }
  return tuning;
}

}  // namespace mb
