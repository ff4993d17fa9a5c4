#pragma once

#include <cstdint>
#include <functional>
#include <memory>
#include <span>
#include <vector>

#include "science/parameters.hpp"

struct fftwf_plan_s;

namespace mb {

/// How a band is divided. Channels are a little wider than their spacing, so that each frequency lies in the flat
/// part of one. Their count is odd, so that none straddles the band's ends.
struct ChannelLayout {
  double input_rate = 0;
  int count = 1;
  int decimation = 1;

  double channel_rate() const { return input_rate / decimation; }
  double spacing() const { return input_rate / count; }
  /// Hz from the tuned frequency to the middle of a channel; channel 0 is the lowest.
  double offset(int channel) const { return (channel - middle()) * spacing(); }
  int middle() const { return count / 2; }
};

/// Channels of about 10 kHz.
ChannelLayout layout_for(double input_rate);

/// An oversampled polyphase filter bank. White noise stays white in each channel, up to its edges: a slope there would
/// be found as an autocorrelation.
class FilterBank {
 public:
  /// Takes one sample of every channel, lowest first.
  using OnFrame = std::function<void(std::span<const Sample>)>;

  explicit FilterBank(const ChannelLayout& layout);

  void push(std::span<const Sample> samples, const OnFrame& on_frame);
  /// Forgets all samples.
  void restart();
  /// Seconds from the first sample to the moment that the first frame stands for.
  double delay() const { return delay_; }

 private:
  void make_frame(const Sample* samples);

  ChannelLayout layout_;
  double delay_ = 0;
  std::vector<float> taps_;  ///< each twice, for the real and the imaginary part
  std::vector<Sample> pending_;
  int rotation_ = 0;  ///< the number of the first pending sample, modulo the count of channels
  std::vector<Sample> folded_;
  std::vector<Sample> frame_;
  std::unique_ptr<fftwf_plan_s, void (*)(fftwf_plan_s*)> plan_;
};

}  // namespace mb
