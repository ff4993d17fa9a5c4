#include "formats/files.hpp"

#include <fcntl.h>
#include <fmt/core.h>
#include <sys/stat.h>
#include <unistd.h>

#include <algorithm>
#include <random>
#include <system_error>

#include "science/parameters.hpp"

namespace mb {
namespace {

/// An open file. Every failure throws std::system_error.
class File {
 public:
  File(const std::filesystem::path& path, int flags)
      : descriptor_(checked(open(path.c_str(), flags | O_CLOEXEC, 0666))) {}
  File(const File&) = delete;
  File& operator=(const File&) = delete;
  ~File() { close(descriptor_); }

  std::size_t size() const {
    struct stat status {};
    checked(fstat(descriptor_, &status));
    return status.st_size;
  }

  std::size_t read_some(char* to, std::size_t count) const {
    return checked(TEMP_FAILURE_RETRY(read(descriptor_, to, count)));
  }

  void write_all(std::string_view bytes) const {
    while (!bytes.empty())
      bytes.remove_prefix(checked(TEMP_FAILURE_RETRY(write(descriptor_, bytes.data(), bytes.size()))));
  }

  void sync() const { checked(fsync(descriptor_)); }

 private:
  template <class T>
  static T checked(T result) {
    if (result < 0) throw std::system_error(errno, std::generic_category());
    return result;
  }

  int descriptor_;
};

void write_beside_and_rename(const std::filesystem::path& path, std::string_view contents) {
  const auto temporary = path.parent_path() / fmt::format(".multibeam-{}-{:x}.tmp", getpid(), std::random_device{}());
  const File file(temporary, O_WRONLY | O_CREAT | O_EXCL);
  try {
    file.write_all(contents);
    file.sync();
    std::filesystem::rename(temporary, path);
  } catch (...) {
    unlink(temporary.c_str());
    throw;
  }
}

}  // namespace

std::string read_file(const std::filesystem::path& path, std::uintmax_t max_bytes) {
  try {
    const File file(path, O_RDONLY);
    std::string text;
    std::size_t filled = 0;
    // A pipe has no size, and a file may grow.
    while (std::max(file.size(), filled) <= max_bytes) {
      if (filled == text.size())
        text.resize(std::min<std::uintmax_t>(std::max(file.size(), 2 * filled), max_bytes) + 1);
      const std::size_t count = file.read_some(text.data() + filled, text.size() - filled);
      if (count == 0) {
        text.resize(filled);
        return text;
      }
      filled += count;
    }
    throw InputError(fmt::format("{}: the file is larger than the limit of {} bytes", path.string(), max_bytes));
  } catch (const std::system_error& error) {
    throw InputError(fmt::format("{}: cannot read it: {}", path.string(), error.code().message()));
  }
}

void replace_file(const std::filesystem::path& path, std::string_view contents) {
  try {
    // Renaming would put a plain file in the place of a device, a pipe or a symbolic link.
    if (std::filesystem::is_other(path)) {
      File(path, O_WRONLY).write_all(contents);
    } else {
      write_beside_and_rename(std::filesystem::weakly_canonical(path), contents);
    }
  } catch (const std::system_error& error) {
    throw std::system_error(error.code(), "cannot write " + path.string());
  }
}

}  // namespace mb
