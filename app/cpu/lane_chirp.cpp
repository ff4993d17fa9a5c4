#include "cpu/lane_chirp.hpp"

#include "science/chirp.hpp"

namespace mb::cpu {
namespace {

INLINE Complex turn_of(double turns) {
  const Sample turn = phasor(turns);
  return {turn.real(), turn.imag()};
}

VECTORISED void fill_table(double coefficient, Block* table) {
  for (int block = 0; block < LaneChirp::run_blocks; ++block) {
    SIDE_BY_SIDE
    for (int lane = 0; lane < Block::lanes; ++lane) {
      table[block].set(lane, turn_of(coefficient * ((2 * block * Block::lanes + lane) * lane)));
    }
  }
}

VECTORISED void chirp_run(const float* samples, int first, double coefficient, const Block* table, Block* out) {
  std::array<float, LaneChirp::run_blocks> block_re;
  std::array<float, LaneChirp::run_blocks> block_im;
  SIDE_BY_SIDE
  for (int block = 0; block < LaneChirp::run_blocks; ++block) {
    const double n = first + block * Block::lanes;
    const Complex turn = turn_of(coefficient * (n * n));
    block_re[block] = turn.re;
    block_im[block] = turn.im;
  }
  Block by_lane;
  SIDE_BY_SIDE
  for (int lane = 0; lane < Block::lanes; ++lane) by_lane.set(lane, turn_of(coefficient * (2.0 * first * lane)));

  for (int block = 0; block < LaneChirp::run_blocks; ++block, samples += 2 * Block::lanes) {
    // The next run is a few runs' work away, and the processor does not look ahead across pages.
    __builtin_prefetch(samples + 2 * LaneChirp::run_samples, 0, 2);
    __builtin_prefetch(samples + 2 * LaneChirp::run_samples + Block::lanes, 0, 2);
    const Complex by_block{block_re[block], block_im[block]};
    SIDE_BY_SIDE
    for (int lane = 0; lane < Block::lanes; ++lane) {
      const Complex sample{samples[2 * lane], samples[2 * lane + 1]};
      out[block].set(lane, sample * (table[block].get(lane) * by_lane.get(lane) * by_block));
    }
  }
}

}  // namespace

LaneChirp::LaneChirp(std::span<const Sample> samples, double coefficient)
    : samples_(samples), coefficient_(coefficient) {
  fill_table(coefficient, by_block_and_lane_.data());
}

void LaneChirp::load_run(int first, Block* out) const {
  chirp_run(reinterpret_cast<const float*>(&samples_[first]), first, coefficient_, by_block_and_lane_.data(), out);
}

}  // namespace mb::cpu
