#pragma once

#include <cstdint>
#include <string>
#include <vector>

struct _cl_device_id;

namespace mb {

/// An OpenCL device. Listing it opens no context.
struct DeviceInfo {
  _cl_device_id* id = nullptr;
  std::string name;
  std::string vendor;
  std::string driver;  ///< its version
  std::string platform;
  int platform_index = 0;     ///< in the loader's order
  int index_in_platform = 0;  ///< among the platform's GPUs and accelerators; -1 for other devices
  bool is_gpu = false;
  int compute_units = 0;
  int max_group_size = 0;
  std::uint64_t memory = 0;  ///< bytes, as are the next two
  std::uint64_t max_buffer = 0;
  std::uint64_t local_memory = 0;
};

/// Shortens the start of NVIDIA's driver, by the environment. Call it before any thread starts.
void prepare_drivers();

/// GPUs first, then the others, each in the loader's order; `-device N` counts in this list.
/// Empty if there is no driver.
std::vector<DeviceInfo> list_devices();

}  // namespace mb
