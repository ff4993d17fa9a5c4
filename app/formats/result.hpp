#pragma once

#include <filesystem>
#include <string>
#include <string_view>

#include "science/parameters.hpp"
#include "science/signal.hpp"

namespace mb {

/// The text of a result file. `header` is Workunit::header.
std::string format_result(std::string_view header, const Findings& findings);

/// A result file, ours or another MultiBeam application's.
struct Result {
  std::string name;       ///< of its workunit
  Parameters parameters;  ///< as its header has them, unchecked
  Findings findings;
  /// It has the best_gaussian of zeros that stands for none, which the validator counts as a signal.
  bool blank_gaussian = false;
};

/// Throws InputError.
Result parse_result(std::string_view text);
/// Throws InputError, whose message starts with the path.
Result read_result(const std::filesystem::path& path);

}  // namespace mb
