#include "tests/support/folders.hpp"

#include <cstdlib>
#include <string>
#include <system_error>

namespace mb::test {

std::filesystem::path build_folder() { return BUILD_FOLDER; }
std::filesystem::path source_folder() { return SOURCE_FOLDER; }
std::filesystem::path workunits_folder() { return WORKUNITS_FOLDER; }

ScratchFolder::ScratchFolder() {
  std::string name = std::filesystem::temp_directory_path() / "multibeam-test-XXXXXX";
  if (mkdtemp(name.data()) == nullptr) throw std::system_error(errno, std::generic_category(), name);
  path_ = name;
}

ScratchFolder::~ScratchFolder() {
  std::error_code ignored;
  std::filesystem::remove_all(path_, ignored);
}

}  // namespace mb::test
