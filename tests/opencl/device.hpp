#pragma once

#include "opencl/opencl_engine.hpp"

namespace mb::test {

/// The first GPU, or else the first OpenCL device.
DeviceInfo test_device();

/// The defaults, with the kernel cache that tests share.
Tuning test_tuning();

/// On the test device. Its notes go nowhere unless `notes` is given.
std::unique_ptr<Engine> opencl_engine(
    const Tuning& tuning, const Notes& notes = [](int, const std::string&) {});

}  // namespace mb::test
