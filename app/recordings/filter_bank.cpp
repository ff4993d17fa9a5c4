#include "recordings/filter_bank.hpp"

#include <fftw3.h>

#include <algorithm>
#include <cmath>
#include <numbers>

#include "science/vectorised.hpp"

namespace mb {
namespace {

constexpr double wanted_rate = 10'200;
/// These two give 70 dB of rejection, and a slope that begins 4% of a channel's width before its edge.
constexpr int taps_a_branch = 48;
constexpr double kaiser_beta = 6.8;
/// A channel's spacing over its width, at most.
constexpr double fill = 15.0 / 16;

bool has_small_factors(int number) {
  for (const int factor : {3, 5, 7, 11, 13}) {
    while (number % factor == 0) number /= factor;
  }
  return number == 1;
}

/// A low-pass filter that passes half of the power at a channel's edge. The part of its slope beyond the edge folds
/// back, and then makes up for the part before it.
std::vector<double> design_filter(const ChannelLayout& layout) {
  using std::numbers::pi;
  if (layout.count == 1) return {1};
  const int length = taps_a_branch * layout.count;
  const auto from_middle = [&](int n) { return n - (length - 1) / 2.0; };
  std::vector<double> window(length);
  for (int n = 0; n < length; ++n) {
    window[n] = std::cyl_bessel_i(0.0, kaiser_beta * std::sqrt(1 - std::pow(2 * from_middle(n) / length, 2))) /
                std::cyl_bessel_i(0.0, kaiser_beta);
  }

  const double edge = 0.5 / layout.decimation;
  double too_low = edge;
  double too_high = edge + 2.0 / length;
  std::vector<double> taps(length);
  for (int round = 0; round < 14; ++round) {
    const double cutoff = (too_low + too_high) / 2;
    double gain = 0;
    for (int n = 0; n < length; ++n) {
      taps[n] = window[n] * std::sin(2 * pi * cutoff * from_middle(n)) / (pi * from_middle(n));
      gain += taps[n] * std::cos(2 * pi * edge * from_middle(n));
    }
    (gain * gain < 0.5 ? too_low : too_high) = cutoff;
  }
  return taps;
}

/// The sum over all rows of the samples times the taps.
VECTORISED void fold(const float* samples, const float* taps, int width, float* __restrict sum) {
  std::fill_n(sum, width, 0.0F);
  for (int row = 0; row < taps_a_branch; row += 4) {
    const float* x = samples + row * width;
    const float* h = taps + row * width;
    for (int i = 0; i < width; ++i) {
      sum[i] += (x[i] * h[i] + x[i + width] * h[i + width]) +
                (x[i + 2 * width] * h[i + 2 * width] + x[i + 3 * width] * h[i + 3 * width]);
    }
  }
}

fftwf_complex* as_fftw(std::vector<Sample>& samples) { return reinterpret_cast<fftwf_complex*>(samples.data()); }

}  // namespace

ChannelLayout layout_for(double input_rate) {
  const auto misfit = [](const ChannelLayout& layout) {
    return std::abs(std::log(layout.channel_rate() / wanted_rate));
  };
  ChannelLayout best{input_rate};
  for (int count = 3; count < 3 * input_rate / wanted_rate; count += 2) {
    const ChannelLayout layout{input_rate, count, static_cast<int>(count * fill)};
    if (has_small_factors(count) && misfit(layout) < misfit(best)) best = layout;
  }
  return best;
}

FilterBank::FilterBank(const ChannelLayout& layout)
    : layout_(layout),
      folded_(layout.count),
      frame_(layout.count),
      plan_(fftwf_plan_dft_1d(layout.count, as_fftw(frame_), as_fftw(folded_), FFTW_FORWARD, FFTW_ESTIMATE),
            fftwf_destroy_plan) {
  const std::vector<double> taps = design_filter(layout);
  for (const double tap : taps) taps_.insert(taps_.end(), 2, static_cast<float>(tap));
  delay_ = (taps.size() - 1) / 2.0 / layout.input_rate;
}

void FilterBank::push(std::span<const Sample> samples, const OnFrame& on_frame) {
  pending_.insert(pending_.end(), samples.begin(), samples.end());
  std::size_t used = 0;
  for (; used + taps_.size() / 2 <= pending_.size(); used += layout_.decimation) {
    make_frame(&pending_[used]);
    on_frame(frame_);
    rotation_ = (rotation_ + layout_.decimation) % layout_.count;
  }
  pending_.erase(pending_.begin(), pending_.begin() + used);
}

void FilterBank::restart() {
  pending_.clear();
  rotation_ = 0;
}

void FilterBank::make_frame(const Sample* samples) {
  if (layout_.count == 1) {
    frame_[0] = samples[0];
    return;
  }
  fold(reinterpret_cast<const float*>(samples), taps_.data(), 2 * layout_.count,
       reinterpret_cast<float*>(folded_.data()));
  // Rotating by the frame's place keeps each channel's phase running on from frame to frame.
  std::ranges::rotate_copy(folded_, folded_.end() - rotation_, frame_.begin());
  fftwf_execute(plan_.get());
  std::ranges::rotate_copy(folded_, folded_.end() - layout_.middle(), frame_.begin());
}

}  // namespace mb
