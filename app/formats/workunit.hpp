#pragma once

#include <cstdint>
#include <filesystem>
#include <string>
#include <string_view>
#include <vector>

#include "science/parameters.hpp"

namespace mb {

struct Workunit {
  std::string name;
  /// The workunit_header element, as a result file repeats it.
  std::string header;
  Parameters parameters;  ///< checked
  int bits_per_sample = 2;
  std::vector<Sample> samples;
  /// A hash of the parameters and samples, which ties a checkpoint to its workunit.
  std::uint64_t fingerprint = 0;
};

/// Throws InputError.
Workunit parse_workunit(std::string_view text);
/// Throws InputError, whose message starts with the path.
Workunit read_workunit(const std::filesystem::path& path);

}  // namespace mb
