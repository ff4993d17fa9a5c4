#include "science/plan.hpp"

#include <gtest/gtest.h>

#include <algorithm>
#include <tuple>

#include "formats/workunit.hpp"
#include "science/geometry.hpp"
#include "synthesis/standard.hpp"
#include "tests/support/folders.hpp"

namespace mb {
namespace {

/// 1,024 samples that last 8 s, in a beam of 1°, with no Gaussians.
Parameters simple_parameters(double angle_range) {
  Parameters p = standard_parameters(standard_samples, angle_range);
  p.nsamples = 1024;
  p.sample_rate = 128;
  p.beam_width = 1;
  p.pot_min_slew = p.pot_max_slew = 100;
  return p;
}

TEST(Plan, HasTheStockApplicationsCountsForRealWorkunits) {
  if (!std::filesystem::exists(test::workunits_folder())) GTEST_SKIP() << "no reference workunits";
  struct Row {
    const char* file;
    int pairs, gaussians, pulses;
    double unit;
    int window, advance;
  };
  for (const Row& row : {Row{"short/PG0009.wu", 7305, 0, 2399, 0.001848521336, 16384, 8192},
                         Row{"short/PG0395.wu", 10213, 5480, 684, 0.001848521336, 2075, 1037},
                         Row{"short/PG0444.wu", 9609, 4876, 612, 0.001848521336, 1845, 922},
                         Row{"short/PG1327.wu", 12639, 0, 122, 0.001848521336, 618, 309},
                         Row{"full/16dc18ab.wu", 193473, 98802, 12348, 0.000924260668, 1870, 935},
                         Row{"full/08ja07aa.wu", 145989, 0, 47867, 0.000924260668, 16384, 8192}}) {
    SCOPED_TRACE(row.file);
    const Parameters parameters = read_workunit(test::workunits_folder() / row.file).parameters;
    const Plan plan = make_plan(parameters);
    EXPECT_EQ(std::ssize(plan.pairs), row.pairs);
    EXPECT_EQ(std::ranges::count(plan.pairs, true, &Pair::gaussians), row.gaussians);
    EXPECT_EQ(std::ranges::count(plan.pairs, true, &Pair::pulses), row.pulses);
    EXPECT_NEAR(plan.chirp_unit, row.unit, 1e-12);
    EXPECT_EQ(windows_of(parameters, 64).length, row.window);
    EXPECT_EQ(windows_of(parameters, 64).advance, row.advance);
  }
}

TEST(Plan, MergesRangesIntoCanonicalOrder) {
  Parameters p = simple_parameters(0);
  p.analysis_fft_lengths = 128 + 256;  // 1 s and 2 s, so steps of 1 and 1/4 Hz/s
  p.chirp_resolution = 1;
  p.chirps = {{0.3, 128 + 256}, {2, 128}, {1, 128 + 512}};
  const Plan plan = make_plan(p);
  EXPECT_EQ(plan.chirp_unit, 0.25);
  EXPECT_EQ(plan.pairs,
            (std::vector<Pair>{{0, 128}, {0, 256}, {1, 256}, {-1, 256}, {4, 128}, {-4, 128}, {8, 128}, {-8, 128}}));
}

TEST(Plan, DriftingWorkHasGaussiansAndFoldsEveryOtherRate) {
  const Parameters p = standard_parameters(standard_samples, drifting_angle_range);
  const Plan plan = make_plan(p);
  const auto order = [](const Pair& a) { return std::tuple(std::abs(a.chirp_index), a.chirp_index < 0, a.fft_length); };
  EXPECT_TRUE(std::ranges::is_sorted(plan.pairs, {}, order));
  int rising = 0;
  for (const Pair& pair : plan.pairs) {
    ASSERT_EQ(pair.gaussians, pair.fft_length <= 16384);
    if (pair.fft_length != 512 || pair.chirp_index < 0) continue;
    ASSERT_EQ(pair.pulses, rising++ % 2 == 0);
  }
  const double beam_seconds = duration(p) * 0.05 / drifting_angle_range;
  EXPECT_EQ(rising, 1 + static_cast<int>(100 * (2 * beam_seconds * 512 / p.sample_rate) / p.chirp_resolution));
}

TEST(Windows, OverlapAndTheLastEndsWithTheData) {
  const Windows windows = windows_of(simple_parameters(3), 8);  // 128 spectra in three beams
  EXPECT_EQ(windows.length, 43);
  EXPECT_EQ(windows.advance, 22);
  std::vector<int> starts(windows.count());
  for (int window = 0; window < windows.count(); ++window) starts[window] = windows.start(window);
  EXPECT_EQ(starts, (std::vector{0, 22, 44, 66, 85}));
  EXPECT_EQ(windows_of(simple_parameters(2), 8).count(), 3);
}

TEST(Windows, ATelescopeThatTracksHasOne) {
  for (const double angle_range : {0.0, 0.5}) {
    const Windows windows = windows_of(simple_parameters(angle_range), 8);
    EXPECT_EQ(windows.length, 128);
    EXPECT_EQ(windows.count(), 1);
    EXPECT_EQ(windows.start(0), 0);
  }
}

TEST(Geometry, ShortSpectraHaveNoSpikesAndShortWindowsNoTriplets) {
  Parameters p = simple_parameters(0);
  EXPECT_FALSE(searches_spikes(p, 16));
  EXPECT_TRUE(searches_spikes(p, 32));
  EXPECT_TRUE(searches_triplets(p, 32));
  EXPECT_FALSE(searches_triplets(p, 64));  // 16 spectra cannot hold three of 9.2 times their mean
  p.triplet_max = 31;
  EXPECT_FALSE(searches_triplets(p, 32));
}

}  // namespace
}  // namespace mb
