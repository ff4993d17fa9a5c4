#pragma once

#include <memory>

#include "opencl/devices.hpp"
#include "opencl/tuning.hpp"
#include "search/notes.hpp"
#include "search/screen.hpp"

namespace mb {

/// Opens a context on this device and no other, which takes some tenths of a second: do other work meanwhile.
/// Throws DeviceUnusable. Destroying the engine releases the device.
std::unique_ptr<Engine> make_opencl_engine(const DeviceInfo& device, const Tuning& tuning, Notes notes);

}  // namespace mb
