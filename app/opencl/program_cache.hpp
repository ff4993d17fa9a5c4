#pragma once

#include <filesystem>
#include <optional>
#include <string>
#include <string_view>

namespace mb {

/// Compiled programs on disk. Concurrent processes may share the folder, and it may be read-only.
class ProgramCache {
 public:
  /// With an empty path it holds nothing.
  explicit ProgramCache(std::filesystem::path folder) : folder_(std::move(folder)) {}

  bool enabled() const { return !folder_.empty(); }
  /// `key` is all that the binary depends on. Nothing comes back if the entry is missing or damaged.
  std::optional<std::string> load(std::string_view key) const;
  /// Returns false if it could not be written.
  bool store(std::string_view key, std::string_view binary) const;

 private:
  std::filesystem::path path_of(std::string_view key) const;

  std::filesystem::path folder_;
};

}  // namespace mb
