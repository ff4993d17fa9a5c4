#pragma once

#include <filesystem>
#include <functional>
#include <optional>
#include <string>

#include "recordings/filter_bank.hpp"
#include "recordings/observation.hpp"
#include "recordings/recording.hpp"

namespace mb {

/// Hz.
struct Band {
  double low = 0;
  double high = 0;
  bool relative = false;  ///< to the tuned frequency
};

/// "1420.3M:1420.5M", or with a sign on the first for offsets: "-100k:100k". Throws InputError.
Band parse_band(std::string_view text);

struct SplitSettings {
  std::filesystem::path folder;
  std::string name;  ///< what the workunits' names start with
  Observation observation;
  std::optional<Band> band;
  bool swap_iq = false;
};

struct SplitSummary {
  ChannelLayout layout;
  int workunits = 0;
  int silent = 0;  ///< workunits that were not written, as all of their samples are 0
  double seconds_read = 0;
  double seconds_left_out = 0;  ///< stretches that are too short for a workunit
};

/// Is told the samples that are dealt with, and the workunits written.
using OnSplitProgress = std::function<void(double samples, int workunits)>;

/// Writes the recording as workunits. Throws InputError, also if that makes none, and std::system_error.
SplitSummary split_recording(const Recording& recording, const SplitSettings& settings,
                             const OnSplitProgress& on_progress);

}  // namespace mb
