#include "science/spectra.hpp"

#include <algorithm>

#include "science/chirp.hpp"
#include "science/share_tasks.hpp"
#include "science/vectorised.hpp"

namespace mb {
namespace {

constexpr int smallest_tile = 2048;  // stays in the first-level cache
constexpr std::size_t samples_worth_a_thread = 1 << 17;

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
  tile_done_.assign(samples_.size() / tile_size_, false);
}

std::span<const float> Spectra::powers(int first, int count) {
  const int begin = first * fft_length_;
  const int size = count * fft_length_;
  std::vector<int> missing;
  for (int tile = begin / tile_size_; tile * tile_size_ < begin + size; ++tile) {
    if (!tile_done_[tile]) missing.push_back(tile);
  }
  compute_tiles(missing);
  return std::span(powers_).subspan(begin, size);
}

std::vector<float> Spectra::bin_over_time(int bin, int first, int count) {
  const std::span<const float> all = powers(first, count);
  std::vector<float> series(count);
  for (int s = 0; s < count; ++s) series[s] = all[s * fft_length_ + bin];
  return series;
}

void Spectra::compute_tiles(std::span<const int> tiles) {
  const std::size_t threads =
      std::min({by_thread_.size(), tiles.size(), tiles.size() * tile_size_ / samples_worth_a_thread});
  share_tasks(tiles.size(), threads,
              [&](std::size_t thread, std::size_t i) { compute_tile(tiles[i], by_thread_[thread]); });
  for (const int tile : tiles) tile_done_[tile] = true;
}

void Spectra::compute_tile(int tile, Buffers& buffers) {
  buffers.chirped.resize(std::max<std::size_t>(buffers.chirped.size(), tile_size_));
  buffers.bins.resize(buffers.chirped.size());
  const int first = tile * tile_size_;
  chirp(samples_.subspan(first, tile_size_), first, coefficient_, buffers.chirped.data());
  ffts_.at(fft_length_).run(buffers.chirped.data(), buffers.bins.data());
  square_magnitudes(buffers.bins.data(), tile_size_, &powers_[first]);
}

}  // namespace mb
