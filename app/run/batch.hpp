#pragma once

#include <string>
#include <vector>

#include "config/choices.hpp"

namespace mb {

/// Searches the named files and folders, as an ordinary command, and ends the process.
[[noreturn]] void run_batch(const Choices& command_line, const std::vector<std::string>& names);

}  // namespace mb
