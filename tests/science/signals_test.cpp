#include <gtest/gtest.h>

#include "science/describe.hpp"
#include "science/log.hpp"
#include "synthesis/standard.hpp"

namespace mb {
namespace {

/// The label tells signals of equal score apart.
Signal scored(Kind kind, double score, int label = 0) { return {.kind = kind, .fft_len = label, .score = score}; }

TEST(Log, OfEqualScoresTheEarliestIsBestInAnyOrderOfOffers) {
  Log log;
  log.offer(scored(Kind::spike, 20, 5), {.pair = 5});
  log.offer(scored(Kind::spike, 20, 3), {.pair = 3});
  log.offer(scored(Kind::spike, 20, 4), {.pair = 4});
  log.offer(scored(Kind::spike, 19, 1), {.pair = 1});
  EXPECT_EQ(log.findings(30).best[Kind::spike], scored(Kind::spike, 20, 3));
  EXPECT_TRUE(log.logged.empty());
  log.add(scored(Kind::spike, 25), {.pair = 9});
  EXPECT_EQ(log.best_score(Kind::spike), 25);
  EXPECT_EQ(log.best_score(Kind::autocorr), 0);
}

TEST(Log, UnloggedGaussiansCompeteOnlyBeforeTheFirstLoggedOne) {
  Log log;
  log.offer(scored(Kind::gaussian, -12), {.pair = 1});
  EXPECT_FALSE(log.best[Kind::gaussian]);
  log.add(scored(Kind::gaussian, 1), {.pair = 5});
  log.offer(scored(Kind::gaussian, 9), {.pair = 6});
  EXPECT_EQ(log.best_score(Kind::gaussian), 1);
  log.offer(scored(Kind::gaussian, 3), {.pair = 4});
  log.add(scored(Kind::gaussian, 2), {.pair = 7});
  log.offer(scored(Kind::gaussian, 9), {.pair = 6});
  EXPECT_EQ(log.best_score(Kind::gaussian), 3);
  log.add(scored(Kind::gaussian, 4), {.pair = 8});
  EXPECT_EQ(log.best_score(Kind::gaussian), 4);
}

TEST(Log, ALoggedPulseIsNotTherebyTheBest) {
  Log log;
  log.add(scored(Kind::pulse, 1.5), {});
  EXPECT_EQ(log.logged.size(), 1U);
  EXPECT_FALSE(log.best[Kind::pulse]);
}

TEST(Log, AnOverflowKeepsTheFirstSignalsAndNoBest) {
  Log log;
  for (int i = 0; i < 3; ++i) log.add(scored(Kind::triplet, 10 + i), {.pair = i});
  EXPECT_FALSE(log.findings(4).overflow);
  EXPECT_EQ(log.findings(4).best[Kind::triplet], scored(Kind::triplet, 12));
  EXPECT_TRUE(log.findings(3).overflow);
  EXPECT_EQ(log.findings(2),
            (Findings{.logged = {scored(Kind::triplet, 10), scored(Kind::triplet, 11)}, .overflow = true}));
}

/// Bins of 1 Hz and spectra of 1 s, from 1,000 Hz and day 100 on. The band runs from 992 to 1,056 Hz.
class Describe : public testing::Test {
 protected:
  Describe() {
    p.sample_rate = 64;
    p.base = 1000;
    p.center = 1024;
    p.center_freq = 1024e-6;
    p.ifft_len = 4;
    p.time_recorded_jd = 100;
    p.track = {{100, 5, 10}, {100 + 10 / 86400.0, 6, 20}, {100 + 20 / 86400.0, 8, 20}};
  }

  Describer at(double chirp_rate) const { return {p, 64, chirp_rate}; }
  static double seconds(const Signal& signal) { return std::round((signal.time - 100) * 86400 * 1e4) / 1e4; }

  Parameters p = standard_parameters(8192, drifting_angle_range);
};

TEST_F(Describe, ASpike) {
  const Signal spike = at(2).spike({7, 25}, 4);
  EXPECT_EQ(seconds(spike), 4.5);
  EXPECT_NEAR(spike.ra, 5.45, 1e-8);
  EXPECT_NEAR(spike.decl, 14.5, 1e-8);
  EXPECT_EQ(spike, (Signal{.kind = Kind::spike,
                           .peak_power = 25,
                           .mean_power = 1,
                           .time = spike.time,
                           .ra = spike.ra,
                           .decl = spike.decl,
                           .freq = 1007,
                           .detection_freq = 1016,
                           .fft_len = 64,
                           .chirp_rate = 2,
                           .score = 25}));
}

TEST_F(Describe, FrequenciesWrapIntoTheBand) {
  EXPECT_EQ(at(0).spike({55, 25}, 0).freq, 1055);
  EXPECT_EQ(at(0).spike({56, 25}, 0).freq, 992);
  EXPECT_EQ(at(2).spike({55, 25}, 0).detection_freq, 1056);
  EXPECT_EQ(at(4).spike({55, 25}, 0).detection_freq, 993);
  EXPECT_EQ(at(-300).spike({1, 25}, 0).detection_freq, 1001 - 150 + 3 * 64);
}

TEST_F(Describe, TheTrackIsFollowedBeyondItsEndAndThroughMidnight) {
  EXPECT_NEAR(at(0).spike({1, 25}, 12).ra, 6.5, 1e-8);
  EXPECT_NEAR(at(0).spike({1, 25}, 22).ra, 8.5, 1e-8);
  p.track[0].ra = 23.5;
  p.track[1].ra = 0.5;
  EXPECT_NEAR(at(0).spike({1, 25}, 2).ra, 23.75, 1e-8);
  EXPECT_NEAR(at(0).spike({1, 25}, 7).ra, 0.25, 1e-8);
}

TEST_F(Describe, AnAutocorrelationLiesAtTheCentre) {
  const Signal signal = at(2).autocorrelation({16, 18}, 1);
  EXPECT_EQ(std::tuple(signal.kind, signal.freq, signal.detection_freq, signal.delay, seconds(signal), signal.score),
            std::tuple(Kind::autocorr, 1024, 1027, 0.25, 1.5, 18));
}

TEST_F(Describe, AGaussian) {
  const GaussianModel model(p);
  std::vector<float> profile(64, 1);
  profile[10] = 4;
  const Signal signal = at(0).gaussian({10, 3.5, 0.75, 1.25, 2.5, true}, 3, model, profile);
  EXPECT_EQ(std::tuple(signal.kind, signal.freq, seconds(signal), signal.peak_power, signal.mean_power),
            std::tuple(Kind::gaussian, 1003, 21, 3.5, 0.75));
  EXPECT_EQ(std::tuple(signal.chisqr, signal.null_chisqr, signal.max_power), std::tuple(1.25, 2.5, 4));
  EXPECT_NEAR(signal.sigma, 3.2 / 2.35482 / 0.42, 1e-6);
  EXPECT_EQ(signal.score, model.score(1.25, 2.5));
  std::vector<std::uint8_t> pot(64, 64);
  pot[10] = 255;
  EXPECT_EQ(signal.pot, pot);
}

TEST_F(Describe, ATriplet) {
  const Signal signal = at(0).triplet({2, 9, 11, 0.5}, 3, 40);
  EXPECT_EQ(std::tuple(signal.kind, signal.freq, seconds(signal), signal.period, signal.mean_power, signal.score),
            std::tuple(Kind::triplet, 1003, 46, 3.5, 0.5, 11));
}

TEST_F(Describe, APulse) {
  const Signal signal = at(0).pulse({2, 0.5, 3.25, 6, 4, 3, {0, 255, 9}}, 3, 40, 33);
  EXPECT_EQ(std::tuple(signal.kind, signal.freq, seconds(signal), signal.peak_power, signal.mean_power, signal.period),
            std::tuple(Kind::pulse, 1003, 56.5, 2, 0.5, 3.25));
  EXPECT_EQ(std::tuple(signal.snr, signal.thresh, signal.score, signal.len_prof), std::tuple(6, 4, 1.5, 3));
  EXPECT_EQ(signal.pot, (std::vector<std::uint8_t>{0, 255, 9}));
}

}  // namespace
}  // namespace mb
