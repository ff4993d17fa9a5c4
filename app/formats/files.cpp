#include "formats/files.hpp"

#include <fcntl.h>
#include <fmt/core.h>
#include <sys/stat.h>
#include <unistd.h>

#include <algorithm>
#include <random>

namespace mb {
namespace {

std::filesystem::path temporary_in(const std::filesystem::path& folder) {
  return folder / fmt::format(".multibeam-{}-{:x}.tmp", getpid(), std::random_device{}());
}

int open_file(const std::filesystem::path& path, File::Mode mode) {
  if (mode == File::Mode::read) return open(path.c_str(), O_RDONLY | O_CLOEXEC);
  if (mode == File::Mode::write) return open(path.c_str(), O_WRONLY | O_CLOEXEC);
  const std::filesystem::path name = mode == File::Mode::scratch ? temporary_in(path) : path;
  const int descriptor = open(name.c_str(), O_RDWR | O_CREAT | O_EXCL | O_CLOEXEC, 0666);
  if (descriptor >= 0 && mode == File::Mode::scratch) unlink(name.c_str());
  return descriptor;
}

void write_beside_and_rename(const std::filesystem::path& path, std::string_view contents) {
  const std::filesystem::path temporary = temporary_in(path.parent_path());
  const File file(temporary, File::Mode::create);
  try {
    file.write(contents);
    file.sync();
    std::filesystem::rename(temporary, path);
  } catch (...) {
    unlink(temporary.c_str());
    throw;
  }
}

}  // namespace

File::File(std::filesystem::path path, Mode mode)
    : path_(std::move(path)), descriptor_(checked(open_file(path_, mode))) {}

File::~File() { close(descriptor_); }

std::int64_t File::checked(std::int64_t result) const {
  if (result < 0) throw std::system_error(errno, std::generic_category(), path_.string());
  return result;
}

std::uint64_t File::size() const {
  struct stat status {};
  checked(fstat(descriptor_, &status));
  return status.st_size;
}

std::size_t File::read(std::span<char> bytes) const {
  std::size_t filled = 0;
  while (filled < bytes.size()) {
    const std::size_t count = checked(TEMP_FAILURE_RETRY(::read(descriptor_, &bytes[filled], bytes.size() - filled)));
    if (count == 0) break;
    filled += count;
  }
  return filled;
}

void File::write(std::span<const char> bytes) const {
  while (!bytes.empty())
    bytes = bytes.subspan(checked(TEMP_FAILURE_RETRY(::write(descriptor_, bytes.data(), bytes.size()))));
}

void File::seek(std::uint64_t offset) const { checked(lseek(descriptor_, offset, SEEK_SET)); }

void File::sync() const { checked(fsync(descriptor_)); }

InputError unreadable(const std::filesystem::path& path, std::error_code cause) {
  InputError error(fmt::format("{}: cannot read it: {}", path.string(), cause.message()));
  return error;
}

std::string read_file(const std::filesystem::path& path, std::uintmax_t max_bytes) {
  try {
    const File file(path, File::Mode::read);
    std::string text;
    // A pipe has no size, and a file may grow.
    while (std::max(file.size(), text.size()) <= max_bytes) {
      const std::size_t filled = text.size();
      text.resize(std::min<std::uintmax_t>(std::max(file.size(), 2 * filled), max_bytes) + 1);
      const std::size_t total = filled + file.read(std::span(text).subspan(filled));
      if (total < text.size()) {
        text.resize(total);
        return text;
      }
    }
    throw InputError(fmt::format("{}: the file is larger than the limit of {} bytes", path.string(), max_bytes));
  } catch (const std::system_error& error) {
    throw unreadable(path, error.code());
  }
}

void replace_file(const std::filesystem::path& path, std::string_view contents) {
  try {
    // Renaming would put a plain file in the place of a device, a pipe or a symbolic link.
    if (std::filesystem::is_other(path)) {
      File(path, File::Mode::write).write(contents);
    } else {
      write_beside_and_rename(std::filesystem::weakly_canonical(path), contents);
    }
  } catch (const std::system_error& error) {
    throw std::system_error(error.code(), "cannot write " + path.string());
  }
}

}  // namespace mb
