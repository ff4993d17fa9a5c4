#pragma once

#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "opencl/devices.hpp"
#include "science/parameters.hpp"
#include "science/signal.hpp"

namespace mb {

std::string version_line();
/// For -list_devices.
std::string device_table(std::span<const DeviceInfo> devices);
/// `number` is the one that -device takes.
std::string device_line(const DeviceInfo& device, int number);

/// The stock application's stderr lines, which volunteers' scripts read.
std::string logged_line(const Signal& signal, const Parameters& parameters);
std::string best_line(const Signal& signal, const Parameters& parameters);
std::vector<std::string> count_lines(const Findings& findings);

/// A heading and a table of the logged signals, for people.
std::string signal_list(std::string_view workunit, const Findings& findings, const Parameters& parameters);

}  // namespace mb
