#pragma once

#include <map>
#include <span>
#include <vector>

#include "science/fft.hpp"

namespace mb {

/// The power spectra of one pair at a time. Each is computed when first asked for.
class Spectra {
 public:
  /// The samples must outlive this.
  Spectra(std::span<const Sample> samples, double sample_rate);

  /// Keeps what is computed if the pair is the same as before.
  void select(double chirp_rate, int fft_length);

  /// Shares long runs of spectra among so many threads. That changes no value.
  void use_threads(int count) { by_thread_.resize(count); }

  int fft_length() const { return fft_length_; }
  int count() const { return static_cast<int>(samples_.size()) / fft_length_; }

  /// `count` spectra from `first` on, one after the other. Valid until another pair is selected.
  std::span<const float> powers(int first, int count = 1);
  /// One bin of `count` spectra from `first` on.
  std::vector<float> bin_over_time(int bin, int first, int count);

 private:
  struct Buffers {
    AlignedVector<Sample> chirped;
    AlignedVector<Sample> bins;
  };

  void compute_tiles(std::span<const int> tiles);
  void compute_tile(int tile, Buffers& buffers);

  std::span<const Sample> samples_;
  double sample_rate_;
  double coefficient_ = 0;
  int fft_length_ = 0;
  int tile_size_ = 0;  ///< samples that are transformed in one call
  std::map<int, Fft> ffts_;
  std::vector<Buffers> by_thread_ = std::vector<Buffers>(1);
  AlignedVector<float> powers_;
  std::vector<bool> tile_done_;
};

}  // namespace mb
