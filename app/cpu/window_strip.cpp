#include "cpu/window_strip.hpp"

#include <algorithm>

#include "science/vectorised.hpp"

namespace mb::cpu {
namespace {

constexpr int lanes = WindowStrip::lanes;
using Powers = WindowStrip::Row<float>;

VECTORISED void copy_rows(const float* powers, int fft_length, std::span<Powers> rows) {
  for (Powers& row : rows) {
    // For the next strip: the processor does not foresee such long strides.
    __builtin_prefetch(powers + lanes, 0, 2);
    __builtin_prefetch(powers + lanes + lanes / 2, 0, 2);
    SIDE_BY_SIDE
    for (int lane = 0; lane < lanes; ++lane) row[lane] = powers[lane];
    powers += fft_length;
  }
}

VECTORISED void average(std::span<const Powers> rows, Powers& means) {
  std::array<double, lanes> sums{};
  for (const Powers& row : rows) {
    SIDE_BY_SIDE
    for (int lane = 0; lane < lanes; ++lane) sums[lane] += row[lane];
  }
  const double per_row = 1.0 / rows.size();
  for (int lane = 0; lane < lanes; ++lane) means[lane] = static_cast<float>(sums[lane] * per_row);
}

VECTORISED void count_highs(std::span<const Powers> rows, const Powers& means, float factor,
                            WindowStrip::Row<int>& result) {
  WindowStrip::Row<int> counts{};
  for (const Powers& row : rows) {
    SIDE_BY_SIDE
    for (int lane = 0; lane < lanes; ++lane) counts[lane] += row[lane] >= means[lane] * factor ? 1 : 0;
  }
  result = counts;
}

}  // namespace

int WindowStrip::count(const Windows& windows, int fft_length) {
  return (windows.count() * fft_length + lanes - 1) / lanes;
}

void WindowStrip::gather(const PairPowers& pair, const Windows& windows, int strip) {
  first_ = strip * lanes;
  fft_length_ = pair.fft_length;
  rows_.resize(windows.length);
  const int used = std::min(lanes, windows.count() * fft_length_ - first_);
  for (int lane = 0; lane < used; lane += fft_length_) {
    const float* powers = &pair.powers[windows.start(place(lane).window) * fft_length_ + place(lane).bin];
    if (fft_length_ >= lanes) {
      copy_rows(powers, fft_length_, rows_);
    } else {
      for (int i = 0; i < windows.length; ++i) std::copy_n(powers + i * fft_length_, fft_length_, &rows_[i][lane]);
    }
  }

  average(rows_, means_);
  float faintest = INFINITY;
  for (int lane = 0; lane < lanes; ++lane) {
    const bool bin_0 = ((first_ + lane) & (fft_length_ - 1)) == 0;
    if (lane >= used || bin_0) {
      means_[lane] = 0;
    } else {
      faintest = std::min(faintest, means_[lane]);
    }
  }
  margin_ = pair.precision.margin(faintest);
}

std::span<const float> WindowStrip::window(int lane) {
  window_.resize(rows_.size());
  for (std::size_t i = 0; i < rows_.size(); ++i) window_[i] = rows_[i][lane];
  return window_;
}

WindowStrip::Row<int> WindowStrip::count_reaching(float means) const {
  Row<int> counts;
  count_highs(rows_, means_, means, counts);
  return counts;
}

}  // namespace mb::cpu
