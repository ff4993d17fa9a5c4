#include "tests/support/folders.hpp"

namespace mb::test {

std::filesystem::path build_folder() { return BUILD_FOLDER; }
std::filesystem::path source_folder() { return SOURCE_FOLDER; }
std::filesystem::path workunits_folder() { return WORKUNITS_FOLDER; }

}  // namespace mb::test
