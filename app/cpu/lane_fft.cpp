#include "cpu/lane_fft.hpp"

#include <algorithm>
#include <bit>
#include <numbers>
#include <numeric>

namespace mb::cpu {
namespace {

constexpr int lanes = Block::lanes;
constexpr int radix = 8;
constexpr int longest_leaf = 16;

Complex root_of_unity(int power, int order) {
  const Sample root(std::polar(1.0, 2 * std::numbers::pi * power / order));
  return {root.real(), root.imag()};
}

Block lane_twiddles(int bin, int length) {
  Block twiddles;
  for (int lane = 0; lane < lanes; ++lane) twiddles.set(lane, root_of_unity(bin * lane, length));
  return twiddles;
}

/// Long eighths get a gap between them, or their blocks would all compete for one set of the cache.
int pitch_of(int count) { return count < LaneChirp::run_blocks ? count : count + 4; }

/// Where decimation in frequency leaves a bin.
int place_of(int bin, int count) {
  return count <= longest_leaf ? bin : bin % radix * (count / radix) + place_of(bin / radix, count / radix);
}

VECTORISED void copy_run(const float* samples, Block* out) {
  for (int block = 0; block < LaneChirp::run_blocks; ++block, samples += 2 * lanes) {
    SIDE_BY_SIDE
    for (int lane = 0; lane < lanes; ++lane) out[block].set(lane, {samples[2 * lane], samples[2 * lane + 1]});
  }
}

template <int Length, bool Twiddled>
INLINE void butterfly(Block* blocks, std::ptrdiff_t stride, const Complex* twiddles) {
  SIDE_BY_SIDE
  for (int lane = 0; lane < lanes; ++lane) {
    std::array<Complex, Length> in;
    std::array<Complex, Length> out;
#pragma GCC unroll 16
    for (int i = 0; i < Length; ++i) in[i] = blocks[i * stride].get(lane);
    small_dft<Length>(in.data(), out.data());
#pragma GCC unroll 16
    for (int k = 0; k < Length; ++k)
      blocks[k * stride].set(lane, Twiddled && k > 0 ? out[k] * twiddles[k - 1] : out[k]);
  }
}

/// Butterflies [first, end) of the pass that leaves eight shorter transforms, `stride` blocks apart.
VECTORISED void split(Block* __restrict blocks, int stride, int first, int end, const Complex* __restrict twiddles) {
  for (int i = first; i < end; ++i) butterfly<radix, true>(blocks + i, stride, twiddles + (radix - 1) * i);
}

VECTORISED void transform_leaves(Block* blocks, int length) {
  for (int leaf = 0; leaf < radix; ++leaf, blocks += length) {
    if (length == 4) butterfly<4, false>(blocks, 1, nullptr);
    if (length == 8) butterfly<8, false>(blocks, 1, nullptr);
    if (length == 16) butterfly<16, false>(blocks, 1, nullptr);
  }
}

/// Sixteen neighbouring bins of every lane, twiddled: [bin][lane].
struct alignas(64) Square {
  INLINE Square(const LaneFft::Lanes& from, int first_bin) {
    const Block& coarse = from.coarse[first_bin / lanes];
    for (int bin = 0; bin < lanes; ++bin) {
      const Block& block = from.blocks[from.places[first_bin + bin]];
      const Block& fine = from.fine[bin];
      const Block& later = from.blocks[from.places[(first_bin + bin + 2 * lanes) & (from.places.size() - 1)]];
      __builtin_prefetch(&later.re);
      __builtin_prefetch(&later.im);
      SIDE_BY_SIDE
      for (int lane = 0; lane < lanes; ++lane) {
        const Complex value = block.get(lane) * (coarse.get(lane) * fine.get(lane));
        re[bin * lanes + lane] = value.re;
        im[bin * lanes + lane] = value.im;
      }
    }
  }

  /// Gives one bin in each sixteenth of the spectrum.
  INLINE void transform_across(int bin, Complex* out) const {
    std::array<Complex, lanes> in;
#pragma GCC unroll 16
    for (int lane = 0; lane < lanes; ++lane) in[lane] = {re[bin * lanes + lane], im[bin * lanes + lane]};
    small_dft<lanes>(in.data(), out);
  }

  std::array<float, lanes * lanes> re;
  std::array<float, lanes * lanes> im;
};

VECTORISED void finish_as_bins(const LaneFft::Lanes& from, float* out) {
  const std::ptrdiff_t count = std::ssize(from.places);
  for (int first = 0; first < count; first += lanes, out += 2 * lanes) {
    const Square square(from, first);
    SIDE_BY_SIDE
    for (int bin = 0; bin < lanes; ++bin) {
      std::array<Complex, lanes> bins;
      square.transform_across(bin, bins.data());
#pragma GCC unroll 16
      for (int part = 0; part < lanes; ++part) {
        float* to = out + 2 * part * count;
        to[2 * bin] = bins[part].re;
        to[2 * bin + 1] = bins[part].im;
      }
    }
  }
}

VECTORISED SpectrumSummary finish_as_powers(const LaneFft::Lanes& from, float* out) {
  const std::ptrdiff_t count = std::ssize(from.places);
  // Floats that are not negative order as their bits do, and compilers vectorise a maximum of integers.
  std::array<std::int32_t, lanes> tops{};
  std::array<double, lanes> totals{};
  for (int first = 0; first < count; first += lanes, out += lanes) {
    const Square square(from, first);
    SIDE_BY_SIDE
    for (int bin = 0; bin < lanes; ++bin) {
      std::array<Complex, lanes> bins;
      square.transform_across(bin, bins.data());
      std::int32_t top = tops[bin];
      float sum = 0;
#pragma GCC unroll 16
      for (int part = 0; part < lanes; ++part) {
        const float power = bins[part].re * bins[part].re + bins[part].im * bins[part].im;
        out[part * count + bin] = power;
        top = std::max(top, std::bit_cast<std::int32_t>(power));
        sum += power;
      }
      tops[bin] = top;
      totals[bin] += sum;
    }
  }
  return {std::bit_cast<float>(std::ranges::max(tops)), static_cast<float>(std::reduce(totals.begin(), totals.end()))};
}

}  // namespace

LaneFft::LaneFft(int length) {
  const int count = length / lanes;
  const int pitch = pitch_of(count / radix);
  lanes_.blocks.resize(radix * pitch);
  for (int bin = 0; bin < count; ++bin)
    lanes_.places.push_back(bin % radix * pitch + place_of(bin / radix, count / radix));
  for (int bin = 0; bin < count; bin += lanes) lanes_.coarse.push_back(lane_twiddles(bin, length));
  for (int bin = 0; bin < lanes; ++bin) lanes_.fine.push_back(lane_twiddles(bin, length));
  for (int size = count; size > longest_leaf; size /= radix) {
    std::vector<Complex>& twiddles = twiddles_.emplace_back();
    for (int i = 0; i < size / radix; ++i) {
      for (int k = 1; k < radix; ++k) twiddles.push_back(root_of_unity(i * k, size));
    }
  }
}

template <class LoadRun>
void LaneFft::transform_lanes(const LoadRun& load_run) {
  constexpr int run = LaneChirp::run_blocks;
  Block* blocks = lanes_.blocks.data();
  const int count = static_cast<int>(lanes_.places.size());
  const int stride = count / radix;
  const int pitch = pitch_of(stride);
  // The first pass follows close behind the loading, while the blocks are in the cache.
  for (int first = 0; first < stride; first += run) {
    for (int block = first; block < count; block += std::max(stride, run)) {
      load_run(block * lanes, blocks + block + block / stride * (pitch - stride));
    }
    split(blocks, pitch, first, std::min(first + run, stride), twiddles_[0].data());
  }
  transform_eighths(blocks, stride, pitch, 1);
}

void LaneFft::transform_eighths(Block* blocks, int count, int pitch, int depth) {
  if (count <= longest_leaf) return transform_leaves(blocks, count);
  for (int eighth = 0; eighth < radix; ++eighth, blocks += pitch) {
    split(blocks, count / radix, 0, count / radix, twiddles_[depth].data());
    transform_eighths(blocks, count / radix, count / radix, depth + 1);
  }
}

void LaneFft::run(const Sample* in, Sample* out) {
  transform_lanes([in](int start, Block* blocks) { copy_run(reinterpret_cast<const float*>(in + start), blocks); });
  finish_as_bins(lanes_, reinterpret_cast<float*>(out));
}

SpectrumSummary LaneFft::powers(const LaneChirp& chirp, int first, float* out) {
  transform_lanes([&](int start, Block* blocks) { chirp.load_run(first + start, blocks); });
  return finish_as_powers(lanes_, out);
}

}  // namespace mb::cpu
