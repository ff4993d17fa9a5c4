#include "config/version.hpp"

namespace mb {

std::string_view application_version() { return MULTIBEAM_VERSION; }

}  // namespace mb
