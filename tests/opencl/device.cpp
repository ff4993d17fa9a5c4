#include "tests/opencl/device.hpp"

#include "tests/support/folders.hpp"

namespace mb::test {

DeviceInfo test_device() { return list_devices().at(0); }

Tuning test_tuning() { return {.cache_folder = build_folder() / "test-home/cache/multibeam"}; }

std::unique_ptr<Engine> opencl_engine(const Tuning& tuning, const Notes& notes) {
  return make_opencl_engine(test_device(), tuning, notes);
}

}  // namespace mb::test
