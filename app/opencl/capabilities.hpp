#pragma once

#include <cstddef>

#include "opencl/devices.hpp"
#include "opencl/tuning.hpp"
#include "search/notes.hpp"

namespace mb {

/// What the kernels may use of a device.
struct Capabilities {
  std::size_t local_memory = 0;  ///< bytes for a work-group
  int max_group_size = 0;
  bool native_trig = false;
  HalfArithmetic half = HalfArithmetic::none;
};

Capabilities capabilities_of(const DeviceInfo& device, const Tuning& tuning);

/// The tuning with every 0 decided, and every value that the device cannot take replaced and noted.
Tuning fit_to_device(Tuning tuning, const DeviceInfo& device, const Capabilities& capabilities, const Notes& notes);

}  // namespace mb
