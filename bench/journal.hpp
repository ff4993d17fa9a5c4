#pragma once

#include <map>
#include <string>
#include <string_view>
#include <vector>

namespace mb {

/// What a sweep has measured so far. It holds lines and not places in a grid, so that a wider sweep can reuse it.
struct Journal {
  struct Record {
    std::string skipped;  ///< why the line is not run any more, or empty
    /// The seconds of the runs after the warm-up, by the digest of the workunit. It is absent before the warm-up.
    std::map<std::string, std::vector<double>> seconds;

    bool operator==(const Record&) const = default;
  };

  std::string application;                     ///< the digest of the executable
  std::string device;                          ///< as the application names it
  std::map<std::string, std::string> results;  ///< the digest of the right result, by that of the workunit
  std::map<std::string, Record> lines;         ///< by their text

  bool operator==(const Journal&) const = default;
};

std::string digest(std::string_view bytes);

std::string format_journal(const Journal& journal);
/// Throws InputError.
Journal parse_journal(std::string_view text);

}  // namespace mb
