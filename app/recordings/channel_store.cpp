#include "recordings/channel_store.hpp"

#include <algorithm>
#include <cmath>
#include <cstring>

namespace mb {
namespace {

constexpr float largest_code = 127;
/// Makes codes positive, so that a conversion rounds them down.
constexpr int code_offset = 128;

}  // namespace

ChannelStore::ChannelStore(const std::filesystem::path& folder, int channels, int capacity)
    : file_(folder, File::Mode::scratch),
      channels_(channels),
      block_frames_(channels > 1024 ? 1024 : 4096),
      blocks_kept_(capacity / block_frames_ + 1),
      packed_(channels * part_bytes()) {
  block_.reserve(block_frames_ * channels);
}

void ChannelStore::add(std::span<const Sample> frame) {
  // Whatever goes wrong in a filter bank's input spreads to every channel.
  if (!std::isfinite(frame[0].real() + frame[0].imag())) {
    throw InputError("the recording holds samples that are not finite numbers; is its format the right one?");
  }
  block_.insert(block_.end(), frame.begin(), frame.end());
  if (block_.size() == block_frames_ * channels_) write_block(frames_ / block_frames_);
  ++frames_;
}

std::uint64_t ChannelStore::place_of(std::uint64_t block, int channel) const {
  return (block % blocks_kept_ * channels_ + channel) * part_bytes();
}

void ChannelStore::write_block(std::uint64_t block) {
  const std::size_t width = 2 * channels_;
  const auto* parts = reinterpret_cast<const float*>(block_.data());
  std::vector<float> largest(width, 1e-30F);
  for (std::size_t frame = 0; frame < block_frames_; ++frame) {
    for (std::size_t i = 0; i < width; ++i) largest[i] = std::max(largest[i], std::abs(parts[frame * width + i]));
  }
  for (int channel = 0; channel < channels_; ++channel) {
    const float step = std::max(largest[2 * channel], largest[2 * channel + 1]) / largest_code;
    const float scale = 1 / step;
    char* to = &packed_[channel * part_bytes()];
    std::memcpy(to, &step, sizeof step);
    to += sizeof step;
    const float* from = parts + 2 * channel;
    for (const float* end = from + block_frames_ * width; from != end; from += width) {
      *to++ = static_cast<char>(static_cast<int>(from[0] * scale + (code_offset + 0.5F)));
      *to++ = static_cast<char>(static_cast<int>(from[1] * scale + (code_offset + 0.5F)));
    }
  }
  file_.seek(place_of(block, 0));
  file_.write(packed_);
  block_.clear();
}

void ChannelStore::read(int channel, std::uint64_t first_frame, std::span<Sample> samples) const {
  std::vector<char> part(part_bytes());
  for (std::uint64_t frame = first_frame; !samples.empty();) {
    const std::uint64_t block = frame / block_frames_;
    const std::size_t first = frame % block_frames_;
    const std::size_t count = std::min(block_frames_ - first, samples.size());
    if (block == frames_ / block_frames_) {
      for (std::size_t i = 0; i < count; ++i) samples[i] = block_[(first + i) * channels_ + channel];
    } else {
      file_.seek(place_of(block, channel));
      file_.read(part);
      float step = 0;
      std::memcpy(&step, part.data(), sizeof step);
      const auto* codes = reinterpret_cast<const unsigned char*>(part.data()) + sizeof step + 2 * first;
      auto* parts = reinterpret_cast<float*>(samples.data());
      for (std::size_t i = 0; i < 2 * count; ++i) parts[i] = step * (codes[i] - code_offset);
    }
    samples = samples.subspan(count);
    frame += count;
  }
}

}  // namespace mb
