#pragma once

#include <span>

#include "cpu/butterflies.hpp"
#include "science/parameters.hpp"

namespace mb::cpu {

/// Chirps runs of samples into blocks. A sample's number is the sum of its run's, its block's and its lane, so its
/// phasor is a product of three that many samples share: a third of the work of computing each.
class LaneChirp {
 public:
  static constexpr int run_blocks = 32;
  static constexpr int run_samples = run_blocks * Block::lanes;

  /// The samples must outlive this. The coefficient is that of `chirp`.
  LaneChirp(std::span<const Sample> samples, double coefficient);

  /// Fills `run_blocks` blocks, from sample `first` on.
  void load_run(int first, Block* out) const;

 private:
  std::span<const Sample> samples_;
  double coefficient_;
  std::array<Block, run_blocks> by_block_and_lane_;
};

}  // namespace mb::cpu
