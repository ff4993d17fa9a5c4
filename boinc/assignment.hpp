#pragma once

#include <span>
#include <string>

#include "opencl/devices.hpp"

namespace mb {

/// What a BOINC client gave this task.
struct Assignment {
  std::string gpu_type;    ///< "NVIDIA", "ATI", "intel_gpu", another vendor's name, or empty
  int device_number = -1;  ///< among that type's GPUs
  int opencl_index = -1;   ///< within a platform that BOINC does not name
  /// The client also writes an index of 0 for a GPU that it knows only from cc_config.xml.
  bool index_confirmed = false;
  int tasks_per_gpu = 1;
  int threads = 1;

  bool is_gpu() const { return device_number >= 0 || !gpu_type.empty(); }
};

/// Throws DeviceUnusable if that GPU is not in the list.
DeviceInfo assigned_device(std::span<const DeviceInfo> devices, const Assignment& assignment);

/// The number that BOINC would give the device.
int number_among_vendor(std::span<const DeviceInfo> devices, const DeviceInfo& device);

}  // namespace mb
