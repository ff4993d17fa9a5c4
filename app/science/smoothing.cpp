#include "science/smoothing.hpp"

#include <algorithm>
#include <cmath>

#include "science/fft.hpp"

namespace mb {

void smooth_baseline(std::span<Sample> samples, int chunk_size, int boxcar_length) {
  const Fft forward(chunk_size, 1, Fft::Sign::plus);
  const Fft back(chunk_size, 1, Fft::Sign::minus);
  AlignedVector<Sample> chunk(chunk_size);
  AlignedVector<Sample> bins(chunk_size);
  std::vector<double> power_below(chunk_size + 1);
  std::vector<float> gains(chunk_size - boxcar_length + 1);
  const auto in_frequency_order = [&](int q) -> Sample& { return bins[q ^ (chunk_size / 2)]; };

  for (auto start = samples.begin(); start != samples.end(); start += chunk_size) {
    std::copy_n(start, chunk_size, chunk.begin());
    forward.run(chunk.data(), bins.data());
    for (int q = 0; q < chunk_size; ++q) {
      const Sample bin = in_frequency_order(q);
      power_below[q + 1] = power_below[q] + (bin.real() * bin.real() + bin.imag() * bin.imag());
    }
    for (std::size_t s = 0; s < gains.size(); ++s) {
      const auto mean = static_cast<float>((power_below[s + boxcar_length] - power_below[s]) / boxcar_length);
      gains[s] = mean > 0 ? 1 / std::sqrt(mean / 2) / chunk_size : 0;
    }
    for (int q = 0; q < chunk_size; ++q) {
      in_frequency_order(q) *= gains[std::clamp(q - boxcar_length / 2 + 1, 0, chunk_size - boxcar_length)];
    }
    back.run(bins.data(), chunk.data());
    std::ranges::copy(chunk, start);
  }
}

}  // namespace mb
