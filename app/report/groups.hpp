#pragma once

#include <span>
#include <vector>

#include "report/survey.hpp"

namespace mb {

/// A signal as one result logged it. It points into the survey.
struct Detection {
  const ResultFile* result = nullptr;
  const Signal* signal = nullptr;

  /// As a multiple of the threshold of its kind, which makes kinds comparable.
  double strength() const;
};

/// The neighbouring detections of one signal.
struct Group {
  std::vector<Detection> detections;  ///< strongest first
  bool interference = false;          ///< they are from workunits that overflowed

  const Detection& strongest() const { return detections.front(); }
};

/// Every logged signal is in one group. Strongest first, with interference after all the others.
std::vector<Group> group_detections(std::span<const ResultFile> results);

}  // namespace mb
