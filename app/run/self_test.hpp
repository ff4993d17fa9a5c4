#pragma once

#include <string>
#include <vector>

#include "config/choices.hpp"

namespace mb {

/// For -selftest: tests the programs of the first named workunit, or else those of real work, and ends the process.
[[noreturn]] void run_self_test(const Choices& command_line, const std::vector<std::string>& names);

}  // namespace mb
