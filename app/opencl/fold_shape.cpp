#include "opencl/fold_shape.hpp"

#include <algorithm>

#include "opencl/api.hpp"
#include "science/pulses.hpp"

namespace mb {
namespace {

constexpr std::size_t overrun = 32;  // words that a fold may read past its column
/// Work-items that fold the same block of periods, where the columns allow it. Their loads then hit different banks.
constexpr std::size_t team = 32;
constexpr std::size_t longest_real_window = 40960;

/// A window has under 0.46 chains for each element.
std::size_t marks_for(std::size_t elements, std::size_t columns) { return elements * 46 / 100 / 32 + columns; }

/// For windows that fit into so many words of local memory.
FoldClass deep_class(std::size_t group, std::size_t elements, std::size_t max_width, std::size_t max_lanes) {
  // The trips need 14 uint2 for each work-item, and a float fold starts from a sixth of a window.
  const std::size_t work = std::max(28 * group, (elements + overrun) / 6 + 4) / 2 * 2;
  return {
      group,     {11, 9, 7}, elements < 16384 ? 2U : 3U, elements + 2 * overrun, work, marks_for(elements, max_width),
      max_width, max_lanes};
}

}  // namespace

std::size_t FoldClass::local_bytes() const { return 4 * (window_words + work_words + mark_words + 2 * max_width + 56); }

std::vector<FoldClass> fold_classes(const Capabilities& device, int group_size) {
  const auto group = static_cast<std::size_t>(group_size);
  constexpr std::size_t shallow_words = 128 * 33;  // 128 columns of 32 elements, or 32 of 128
  const FoldClass shallow{group, {6, 5, 4}, 0, shallow_words + overrun, 1024, marks_for(shallow_words, group),
                          group, 1};

  FoldClass medium = deep_class(group, 8192, team, team);
  if (medium.local_bytes() > device.local_memory) medium = deep_class(group, 4096, team / 2, team / 2);

  FoldClass longest = deep_class(384, longest_real_window, 1, 384);
  if (longest.local_bytes() > device.local_memory || device.max_group_size < 384) {
    // From global memory, short tiles are faster: neighbouring work-items then touch fewer cache lines.
    constexpr std::size_t most = 43008;
    longest = {256, {7, 7, 5}, 3, 0, most / 6 + 4, marks_for(most, 1), 1, 256};
  }
  return {shallow, medium, longest};
}

std::optional<FoldShape> fold_shape(const std::vector<FoldClass>& classes, int window_length) {
  const FoldLayout layout{window_length};
  const std::size_t length = window_length;
  const std::size_t mark_words = divide_up(layout.chain_count(), 32);
  for (const FoldClass& program : classes) {
    std::size_t lanes = 1;
    for (int n = 3; n <= 5; ++n) {
      lanes = std::max(lanes, divide_up(layout.highest_p(n) / (n - 1) / 8 + 1, program.tiles[n - 3]));
    }
    lanes = lanes <= team ? std::bit_ceil(lanes) : divide_up(lanes, team) * team;
    if (lanes > program.max_lanes || static_cast<std::size_t>(layout.levels()) > 4 + 3 * program.trips) continue;

    for (std::size_t width = divide_up(program.max_width, lanes); width > 0; width /= 2) {
      const std::size_t pitch = program.window_words == 0 ? divide_up(length + overrun + 2, 32) * 32
                                : width == 1              ? length
                                                          : (divide_up(length, lanes) | 1) * lanes;
      const bool fits = program.window_words == 0 || width * pitch + overrun <= program.window_words;
      if (fits && width * mark_words <= program.mark_words) {
        return FoldShape{program, static_cast<int>(width), static_cast<int>(lanes), static_cast<int>(pitch),
                         static_cast<int>(mark_words)};
      }
    }
  }
  return std::nullopt;
}

}  // namespace mb
