#pragma once

#include <string>
#include <vector>

#include "config/choices.hpp"

namespace mb {

/// Searches work_unit.sah into result.sah, for BOINC, benchMT or nobody, and ends the process.
[[noreturn]] void run_slot(const Choices& command_line, const std::vector<std::string>& arguments);

}  // namespace mb
