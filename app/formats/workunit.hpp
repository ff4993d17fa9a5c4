#pragma once

#include <cstdint>
#include <filesystem>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "science/parameters.hpp"

namespace mb {

struct Workunit {
  std::string name;  ///< without control characters
  /// The workunit_header element, as a result file repeats it: one element a line, without remarks.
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

/// The text of a workunit file, with the samples quantised to 2, 4, 8 or 16 bits each. The parameters are not checked.
std::string format_workunit(std::string_view name, const Parameters& parameters, std::span<const Sample> samples,
                            int bits_per_sample);

}  // namespace mb
