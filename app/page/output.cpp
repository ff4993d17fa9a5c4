#include "page/output.hpp"

#include <unistd.h>

#include <cstdio>
#include <set>
#include <system_error>

#include "formats/files.hpp"

namespace mb {
namespace fs = std::filesystem;

void check_outputs(std::initializer_list<fs::path> paths) {
  std::set<fs::path> seen;
  for (const fs::path& path : paths) {
    if (path.empty()) continue;
    const auto refuse = [&](const char* cause) { throw InputError("cannot write " + path.string() + ": " + cause); };
    const fs::path whole = fs::absolute(path).lexically_normal();
    if (!seen.insert(whole).second) refuse("it is named for two outputs");
    if (path == "-") continue;
    if (path.extension() == ".sah" || path.extension() == ".wu") refuse("that is a name for a workunit or a result");
    if (fs::is_directory(whole)) refuse("it is a folder");
    if (!fs::is_directory(whole.parent_path())) refuse("its folder does not exist");
    if (access(whole.parent_path().c_str(), W_OK) != 0) refuse("its folder is not writable");
  }
}

void write_output(const fs::path& path, std::string_view contents) {
  if (path != "-") return replace_file(path, contents);
  if (std::fwrite(contents.data(), 1, contents.size(), stdout) != contents.size() || std::fflush(stdout) != 0) {
    throw std::system_error(errno, std::generic_category(), "standard output");
  }
}

}  // namespace mb
