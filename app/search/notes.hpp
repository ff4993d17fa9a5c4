#pragma once

#include <functional>
#include <string>

namespace mb {

/// Takes a line for stderr, with the lowest `-v` level that shows it. Any thread may call it.
using Notes = std::function<void(int level, const std::string& line)>;

namespace verbosity {
inline constexpr int always = 0;
inline constexpr int normal = 1;
inline constexpr int bests = 2;
inline constexpr int waits = 6;
inline constexpr int fft_setup = 7;
inline constexpr int launch_shapes = 8;
}  // namespace verbosity

}  // namespace mb
