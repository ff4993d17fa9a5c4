#pragma once

#include <array>
#include <cstddef>
#include <optional>
#include <vector>

#include "opencl/capabilities.hpp"

namespace mb {

/// The build constants of one pulse program; kernels/fold_layout.cl explains them.
struct FoldClass {
  std::size_t group;
  std::array<std::size_t, 3> tiles;
  std::size_t trips;
  std::size_t window_words;
  std::size_t work_words;
  std::size_t mark_words;
  std::size_t max_width;
  std::size_t max_lanes;

  std::size_t local_bytes() const;
  bool operator==(const FoldClass&) const = default;
};

/// A device's programs, from the shortest windows to the longest. They depend on no workunit.
std::vector<FoldClass> fold_classes(const Capabilities& device, int group_size);

/// How windows of one length lie in a work-group.
struct FoldShape {
  FoldClass program;
  int width;
  int lanes;
  int pitch;
  int mark_words;
};

/// Nothing if the windows are too long for every class.
std::optional<FoldShape> fold_shape(const std::vector<FoldClass>& classes, int window_length);

}  // namespace mb
