#pragma once

#include <functional>

#include "search/brake.hpp"

namespace mb {

/// Does the work on a thread of its own, and throws what it throws. Nothing can interrupt a call into a driver, so
/// if nobody obeys the brake for `patience` seconds, the brake is stopped, the thread is left behind, and the result
/// is false. The process must then end without touching the device.
bool ends_in_time(std::function<void()> work, Brake& brake, double patience);

}  // namespace mb
