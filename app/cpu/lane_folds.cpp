#include "cpu/lane_folds.hpp"

#include <algorithm>

#include "science/vectorised.hpp"

namespace mb::cpu {
namespace {

constexpr int lanes = WindowStrip::lanes;
using Row = LaneFolds::Row;
using Count = std::uint16_t;

constexpr float counts_per_mean = 256;
constexpr float highest_count = 0xFFFF;
constexpr Count clip = 0xFFFF / 5;  // level 0 adds up to five rows

VECTORISED void quantise(std::span<const WindowStrip::Row<float>> powers, const WindowStrip::Row<float>& means,
                         Row* rows, Row& clipped) {
  WindowStrip::Row<float> scales;
  for (int lane = 0; lane < lanes; ++lane) scales[lane] = means[lane] > 0 ? counts_per_mean / means[lane] : 0;
  Row tops{};
  for (std::size_t i = 0; i < powers.size(); ++i) {
    SIDE_BY_SIDE
    for (int lane = 0; lane < lanes; ++lane) {
      const float above = powers[i][lane] * scales[lane] + 1;
      const auto count = static_cast<Count>(static_cast<int>(above < clip ? above : clip));
      rows[i][lane] = count;
      tops[lane] = std::max(+tops[lane], +count);
    }
  }
  for (int lane = 0; lane < lanes; ++lane) clipped[lane] = tops[lane] == clip ? 1 : 0;
}

INLINE Count higher(Count a, Count b) { return a > b ? a : b; }
INLINE Count mean_up(Count a, Count b) { return static_cast<Count>((a + b + 1) >> 1); }

template <int Rows>
INLINE Count add_rows(const std::array<const Row*, Rows>& rows, int i, int lane) {
  Count sum = 0;
#pragma GCC unroll 8
  for (const Row* row : rows) sum += row[i][lane];
  return sum;
}

INLINE void mark_reaching(const Row& tops, Count limit, Row& marks) {
  SIDE_BY_SIDE
  for (int lane = 0; lane < lanes; ++lane) marks[lane] |= tops[lane] >= limit ? 1 : 0;
}

/// Level 0 is only tested, and level 1 is the first to be written.
template <int Rows>
INLINE void fold_first_levels(const Row* window, int p, const Count* limits, Row* fold, Row& marks) {
  const Chain chain{Rows, p};
  std::array<const Row*, Rows> rows;
  for (int m = 0; m < Rows; ++m) rows[m] = window + chain.row_start(m);
  const int count = chain.elements(1);
  const int second_half = chain.elements(0) - count;
  Row tops;
  Row halved_tops{};
  // An odd fold's middle has no partner.
  SIDE_BY_SIDE
  for (int lane = 0; lane < lanes; ++lane) tops[lane] = add_rows<Rows>(rows, count, lane);
  for (int i = 0; i < count; ++i) {
    SIDE_BY_SIDE
    for (int lane = 0; lane < lanes; ++lane) {
      const Count early = add_rows<Rows>(rows, i, lane);
      const Count late = add_rows<Rows>(rows, i + second_half, lane);
      const Count both = mean_up(early, late);
      fold[i][lane] = both;
      tops[lane] = higher(tops[lane], higher(early, late));
      halved_tops[lane] = higher(halved_tops[lane], both);
    }
  }
  mark_reaching(tops, limits[0], marks);
  mark_reaching(halved_tops, limits[1], marks);
}

VECTORISED void fold_chains(const Row* window, std::span<const Chain> chains, int levels,
                            const LaneFolds::Limits& all_limits, Row* fold, Row& result) {
  Row marks = result;
  for (const Chain chain : chains) {
    const Count* limits = all_limits[chain.n - 3].data();
    if (chain.n == 3) fold_first_levels<3>(window, chain.p, limits, fold, marks);
    if (chain.n == 4) fold_first_levels<4>(window, chain.p, limits, fold, marks);
    if (chain.n == 5) fold_first_levels<5>(window, chain.p, limits, fold, marks);
    for (int level = 2, count = chain.elements(1); level < levels; ++level) {
      const Row* second_half = fold + (count + 1) / 2;
      count /= 2;
      Row tops{};
      for (int i = 0; i < count; ++i) {
        SIDE_BY_SIDE
        for (int lane = 0; lane < lanes; ++lane) {
          const Count both = mean_up(fold[i][lane], second_half[i][lane]);
          fold[i][lane] = both;
          tops[lane] = higher(tops[lane], both);
        }
      }
      mark_reaching(tops, limits[level], marks);
    }
  }
  result = marks;
}

}  // namespace

void LaneFolds::load(const WindowStrip& strip) {
  rows_.resize(strip.rows().size());
  fold_.resize(rows_.size() / 4);
  levels_ = FoldLayout{static_cast<int>(rows_.size())}.levels();
  quantise(strip.rows(), strip.means(), rows_.data(), clipped_);
}

void LaneFolds::aim(const PulseFinder& finder, float score, float margin) {
  for (int n = 3; n <= 5; ++n) {
    limits_[n - 3].fill(highest_count);
    for (int level = 0; level < levels_; ++level) {
      const float limit = finder.least_sum(n, level, score) * (1 - margin) * counts_per_mean / (1 << level);
      limits_[n - 3][level] = static_cast<Count>(std::clamp(limit, 0.F, highest_count));
    }
  }
}

LaneFolds::Row LaneFolds::mark(std::span<const Chain> chains) {
  Row marks = clipped_;
  fold_chains(rows_.data(), chains, levels_, limits_, fold_.data(), marks);
  return marks;
}

}  // namespace mb::cpu
