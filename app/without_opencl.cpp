#include "opencl/opencl_engine.hpp"

namespace mb {

std::vector<DeviceInfo> list_devices() { return {}; }

std::unique_ptr<Engine> make_opencl_engine(const DeviceInfo& /*device*/, const Tuning& /*tuning*/, Notes /*notes*/) {
  throw DeviceUnusable("this build has no OpenCL engine");
}

}  // namespace mb
