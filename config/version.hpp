#pragma once

#include <string_view>

namespace mb {

/// Such as "1.0.0".
std::string_view application_version();

}  // namespace mb
