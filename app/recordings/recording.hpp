#pragma once

#include <cstdint>
#include <filesystem>
#include <functional>
#include <optional>
#include <span>
#include <string>
#include <vector>

#include "science/parameters.hpp"

namespace mb {

/// Fills the span and returns the count of samples, which is smaller only at the end. Throws InputError.
using ReadSamples = std::function<std::size_t(std::span<Sample>)>;

/// What a file says about itself.
struct Source {
  struct Capture {
    std::uint64_t first_sample = 0;
    std::optional<double> frequency;
    std::optional<double> start;
  };

  ReadSamples read;
  std::optional<std::uint64_t> length;
  std::optional<double> rate;
  std::vector<Capture> captures = std::vector<Capture>(1);  ///< at least one, ascending
};

/// What the user says about it, which counts for more.
struct RecordingHints {
  std::string format;
  std::optional<double> rate;
  std::optional<double> frequency;
  std::optional<double> start;
};

/// A run of samples without a retune or a gap. It lasts until the next one.
struct Stretch {
  std::uint64_t first_sample = 0;
  double frequency = 0;  ///< Hz, of the middle of the band
  double start = 0;      ///< seconds since 1970
};

/// IQ samples, in which a signal above the tuned frequency turns anticlockwise.
struct Recording {
  ReadSamples read;
  std::optional<std::uint64_t> length;  ///< in samples; a pipe has none
  double rate = 0;                      ///< samples a second
  std::vector<Stretch> stretches;       ///< at least one
};

/// The path "-" is the standard input. Throws an InputError that names what is unreadable, or the options that are
/// missing.
Recording open_recording(const std::filesystem::path& path, const RecordingHints& hints);

}  // namespace mb
