#pragma once

#include <filesystem>

namespace mb::test {

/// Holds `multibeam` and `mbtool`.
std::filesystem::path build_folder();
std::filesystem::path source_folder();
/// The reference workunits. It may not exist.
std::filesystem::path workunits_folder();

/// A new empty folder, removed with its contents at the end of its life.
class ScratchFolder {
 public:
  ScratchFolder();
  ScratchFolder(const ScratchFolder&) = delete;
  ScratchFolder& operator=(const ScratchFolder&) = delete;
  ~ScratchFolder();

  const std::filesystem::path& path() const { return path_; }
  std::filesystem::path operator/(const std::filesystem::path& name) const { return path_ / name; }

 private:
  std::filesystem::path path_;
};

}  // namespace mb::test
