#pragma once

#include <optional>
#include <span>
#include <vector>

#include "report/groups.hpp"

namespace mb {

/// The power around a signal after its drift is taken out, so that it runs along the middle row.
struct Waterfall {
  int columns = 0;  ///< over time
  int rows = 0;     ///< bins, from the lowest frequency up; the signal's is number rows / 2
  double start_seconds = 0;
  double end_seconds = 0;
  double bin_hz = 0;
  /// For a pulse, whose single pulses may be too weak to see: the columns divide one period.
  bool folded = false;
  std::vector<float> power;  ///< row by row, in multiples of the noise's level

  float at(int column, int row) const { return power[row * columns + column]; }
};

/// `smoothed` are the workunit's samples after baseline smoothing. Nothing if the signal does not lie in them.
std::optional<Waterfall> make_waterfall(const Parameters& parameters, std::span<const Sample> smoothed,
                                        const Signal& signal);

/// One for each of the first `count` groups whose workunit is found and that is no autocorrelation, by group.
std::vector<std::optional<Waterfall>> make_waterfalls(std::span<const Group> groups, int count,
                                                      std::span<const std::filesystem::path> workunit_folders);

}  // namespace mb
