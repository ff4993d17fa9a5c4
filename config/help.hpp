#pragma once

#include <string>

namespace mb {

/// What `multibeam --help` prints.
std::string help_text();

/// The tables of docs/switches.md.
std::string switch_tables();

}  // namespace mb
