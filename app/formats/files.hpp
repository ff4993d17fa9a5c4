#pragma once

#include <cstdint>
#include <filesystem>
#include <span>
#include <string>
#include <string_view>
#include <system_error>

#include "science/parameters.hpp"

namespace mb {

/// An open file. Every failure throws std::system_error, naming the path.
class File {
 public:
  enum class Mode : std::uint8_t {
    read,
    write,    ///< one that exists
    create,   ///< one that does not
    scratch,  ///< a new one without a name in the folder `path`, which is gone with this object or the process
  };

  File(std::filesystem::path path, Mode mode);
  File(const File&) = delete;
  File& operator=(const File&) = delete;
  ~File();

  /// 0 for a pipe.
  std::uint64_t size() const;
  /// Returns fewer bytes only at the file's end.
  std::size_t read(std::span<char> bytes) const;
  void write(std::span<const char> bytes) const;
  void seek(std::uint64_t offset) const;
  void sync() const;

 private:
  std::int64_t checked(std::int64_t result) const;

  std::filesystem::path path_;
  int descriptor_;
};

InputError unreadable(const std::filesystem::path& path, std::error_code cause);

/// Throws InputError, naming the path and the cause, also if the file has more than `max_bytes`.
std::string read_file(const std::filesystem::path& path, std::uintmax_t max_bytes);

/// `parse` of the file's contents. Every InputError's message starts with the path.
template <class Parse>
auto parse_file(const std::filesystem::path& path, std::uintmax_t max_bytes, Parse parse) {
  const std::string text = read_file(path, max_bytes);
  try {
    return parse(text);
  } catch (const InputError& error) {
    throw InputError(path.string() + ": " + error.what());
  }
}

/// Afterwards the file holds either all of `contents` or what it held before, whenever the process dies.
/// Safe against concurrent writers. Throws std::system_error, naming the path and the cause.
void replace_file(const std::filesystem::path& path, std::string_view contents);

}  // namespace mb
