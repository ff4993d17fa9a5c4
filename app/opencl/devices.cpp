#include "opencl/devices.hpp"

#include <algorithm>
#include <cstdlib>

#include "opencl/api.hpp"

namespace mb {
namespace {

std::vector<cl::Platform> list_platforms() {
  // NVIDIA's loader cuts this list apart in place. A child process would then find only its first driver.
  char* const drivers = std::getenv("OCL_ICD_FILENAMES");
  const std::string intact = drivers != nullptr ? drivers : "";
  std::vector<cl::Platform> platforms;
  try {
    cl::Platform::get(&platforms);
  } catch (const cl::Error&) {
    platforms.clear();  // how the loader says that it found no driver
  }
  std::ranges::copy(intact, drivers);
  return platforms;
}

void add_devices(const cl::Platform& platform, int platform_index, std::vector<DeviceInfo>& list) {
  std::vector<cl::Device> devices;
  platform.getDevices(CL_DEVICE_TYPE_ALL, &devices);
  int coprocessors = 0;
  for (const cl::Device& device : devices) {
    const cl_device_type type = device.getInfo<CL_DEVICE_TYPE>();
    list.push_back(
        {.id = device(),
         .name = device.getInfo<CL_DEVICE_NAME>(),
         .vendor = device.getInfo<CL_DEVICE_VENDOR>(),
         .driver = device.getInfo<CL_DRIVER_VERSION>(),
         .platform = platform.getInfo<CL_PLATFORM_NAME>(),
         .platform_index = platform_index,
         .index_in_platform = (type & (CL_DEVICE_TYPE_GPU | CL_DEVICE_TYPE_ACCELERATOR)) != 0 ? coprocessors++ : -1,
         .is_gpu = (type & CL_DEVICE_TYPE_GPU) != 0,
         .compute_units = static_cast<int>(device.getInfo<CL_DEVICE_MAX_COMPUTE_UNITS>()),
         .max_group_size = static_cast<int>(device.getInfo<CL_DEVICE_MAX_WORK_GROUP_SIZE>()),
         .memory = device.getInfo<CL_DEVICE_GLOBAL_MEM_SIZE>(),
         .max_buffer = device.getInfo<CL_DEVICE_MAX_MEM_ALLOC_SIZE>(),
         .local_memory = device.getInfo<CL_DEVICE_LOCAL_MEM_SIZE>()});
  }
}

}  // namespace

void prepare_drivers() {
  // We use two queues. The default of eight channels of each kind costs 0.08 s on an H100.
  setenv("CUDA_DEVICE_MAX_CONNECTIONS", "2", 0);
  setenv("CUDA_DEVICE_MAX_COPY_CONNECTIONS", "1", 0);
}

std::vector<DeviceInfo> list_devices() {
  const std::vector<cl::Platform> platforms = list_platforms();
  std::vector<DeviceInfo> list;
  for (std::size_t index = 0; index < platforms.size(); ++index) {
    try {
      add_devices(platforms[index], static_cast<int>(index), list);
    } catch (const cl::Error&) {
      continue;  // one broken driver must not hide the others
    }
  }
  std::stable_partition(list.begin(), list.end(), [](const DeviceInfo& device) { return device.is_gpu; });
  return list;
}

}  // namespace mb
