#pragma once

#include <vector>

#include "cpu/lane_chirp.hpp"

namespace mb::cpu {

/// Of all the powers of a spectrum, bin 0 included.
struct SpectrumSummary {
  float top = 0;
  float total = 0;
};

/// A Fourier transform with a plus sign, for one thread. Unlike FFTW's it takes in the chirp and the squaring, uses
/// the widest vectors, and needs no time for planning. Its last bits depend on the processor.
///
/// Each of a block's 16 lanes holds every 16th sample and is transformed by itself, in place and depth first.
/// A last step transforms across the lanes and puts the bins in order.
class LaneFft {
 public:
  static constexpr int shortest = LaneChirp::run_samples;

  /// A power of two, at least `shortest`.
  explicit LaneFft(int length);

  void run(const Sample* in, Sample* out);
  /// The power spectrum of the chirped samples from `first` on.
  SpectrumSummary powers(const LaneChirp& chirp, int first, float* out);

  /// What the last step needs.
  struct Lanes {
    std::vector<Block> blocks;
    std::vector<int> places;  ///< of each lane's bins among the blocks
    /// The twiddles of a lane's bin k are coarse[k / 16] × fine[k % 16].
    std::vector<Block> coarse;
    std::vector<Block> fine;
  };

 private:
  template <class LoadRun>
  void transform_lanes(const LoadRun& load_run);
  void transform_eighths(Block* blocks, int count, int pitch, int depth);

  Lanes lanes_;
  std::vector<std::vector<Complex>> twiddles_;  ///< by depth: seven for each butterfly
};

}  // namespace mb::cpu
