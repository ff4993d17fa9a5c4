#pragma once

#include <filesystem>
#include <span>
#include <string>
#include <vector>

#include "formats/result.hpp"

namespace mb {

struct ResultFile : Result {
  std::filesystem::path path;
};

/// The results that a report is about.
struct Survey {
  std::vector<ResultFile> results;
  std::vector<std::string> unreadable;  ///< a message for each file left out
};

/// The files named, and the result files in and below the folders named, each once.
std::vector<std::filesystem::path> find_results(std::span<const std::filesystem::path> paths);

Survey read_survey(std::span<const std::filesystem::path> files);

/// Where a result's workunit may lie: in `folders` or beside the result.
std::vector<std::filesystem::path> workunit_candidates(const ResultFile& result,
                                                       std::span<const std::filesystem::path> folders);

/// Seconds from the start of the workunit.
inline double seconds_into(const Parameters& parameters, const Signal& signal) {
  return (signal.time - parameters.time_recorded_jd) * 86400;
}

}  // namespace mb
