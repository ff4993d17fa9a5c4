#include "science/spectra.hpp"

#include <algorithm>

#include "science/chirp.hpp"
#include "science/vectorised.hpp"

namespace mb {
namespace {

constexpr int smallest_tile = 2048;  // stays in the first-level cache

VECTORISED void square_magnitudes(const Sample* bins, int count, float* __restrict powers) {
  const auto* parts = reinterpret_cast<const float*>(bins);
  for (int i = 0; i < count; ++i) powers[i] = parts[2 * i] * parts[2 * i] + parts[2 * i + 1] * parts[2 * i + 1];
}

}  // namespace

Spectra::Spectra(std::span<const Sample> samples, double sample_rate)
    : samples_(samples), sample_rate_(sample_rate), powers_(samples.size()) {}

void Spectra::select(double chirp_rate, int fft_length) {
  const double coefficient = chirp_coefficient(chirp_rate, sample_rate_);
  if (coefficient == coefficient_ && fft_length == fft_length_) return;
  coefficient_ = coefficient;
  fft_length_ = fft_length;
  tile_size_ = std::min(std::max(fft_length, smallest_tile), static_cast<int>(samples_.size()));
  ffts_.try_emplace(fft_length, fft_length, tile_size_ / fft_length, Fft::Sign::plus);
  chirped_.resize(std::max<std::size_t>(chirped_.size(), tile_size_));
  bins_.resize(chirped_.size());
  tile_done_.assign(samples_.size() / tile_size_, false);
}

std::span<const float> Spectra::powers(int first, int count) {
  const int begin = first * fft_length_;
  const int size = count * fft_length_;
  for (int tile = begin / tile_size_; tile * tile_size_ < begin + size; ++tile) {
    if (!tile_done_[tile]) compute_tile(tile);
  }
  return std::span(powers_).subspan(begin, size);
}

std::vector<float> Spectra::bin_over_time(int bin, int first, int count) {
  const std::span<const float> all = powers(first, count);
  std::vector<float> series(count);
  for (int s = 0; s < count; ++s) series[s] = all[s * fft_length_ + bin];
  return series;
}

void Spectra::compute_tile(int tile) {
  const int first = tile * tile_size_;
  chirp(samples_.subspan(first, tile_size_), first, coefficient_, chirped_.data());
  ffts_.at(fft_length_).run(chirped_.data(), bins_.data());
  square_magnitudes(bins_.data(), tile_size_, &powers_[first]);
  tile_done_[tile] = true;
}

}  // namespace mb
