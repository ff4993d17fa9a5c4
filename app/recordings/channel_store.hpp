#pragma once

#include <cstdint>
#include <filesystem>
#include <span>
#include <vector>

#include "formats/files.hpp"
#include "science/parameters.hpp"

namespace mb {

/// Takes frames of all channels, and gives back the samples of one. They wait in a nameless file, two bytes
/// each, since a workunit's worth of a wide band is larger than memory. Throws std::system_error if the disk is full.
class ChannelStore {
 public:
  /// It keeps at least the latest `capacity` frames.
  ChannelStore(const std::filesystem::path& folder, int channels, int capacity);

  /// Throws InputError if samples are not finite.
  void add(std::span<const Sample> frame);
  std::uint64_t frames() const { return frames_; }
  void read(int channel, std::uint64_t first_frame, std::span<Sample> samples) const;

 private:
  void write_block(std::uint64_t block);
  /// Where a channel's part of a block lies: its scale, then its samples.
  std::uint64_t place_of(std::uint64_t block, int channel) const;
  std::size_t part_bytes() const { return sizeof(float) + 2 * block_frames_; }

  File file_;
  int channels_;
  std::size_t block_frames_;
  std::uint64_t blocks_kept_;
  std::uint64_t frames_ = 0;
  std::vector<Sample> block_;  ///< the frames that are not in the file yet
  std::vector<char> packed_;
};

}  // namespace mb
