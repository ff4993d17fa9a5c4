#include <gtest/gtest.h>

#include <algorithm>

#include "cpu/cpu_engine.hpp"
#include "cpu/pair_screen.hpp"
#include "science/chirp.hpp"
#include "science/statistics.hpp"
#include "search/places.hpp"
#include "search/settle.hpp"
#include "synthesis/standard.hpp"
#include "tests/science/noise.hpp"

namespace mb::cpu {
namespace {

TEST(LaneFft, MatchesFftwAtEveryLength) {
  for (int length = LaneFft::shortest; length <= 1 << 18; length *= 2) {
    const std::vector<Sample> samples = test::noise_samples(length, length);
    AlignedVector<Sample> in(samples.begin(), samples.end());
    AlignedVector<Sample> expected(length);
    std::vector<Sample> actual(length);
    Fft(length, 1, Fft::Sign::plus).run(in.data(), expected.data());
    LaneFft(length).run(samples.data(), actual.data());
    float worst = 0;
    for (int k = 0; k < length; ++k) worst = std::max(worst, std::abs(actual[k] - expected[k]));
    EXPECT_LT(worst, 2e-6 * std::sqrt(length)) << length;
  }
}

TEST(LaneFft, PowersKeepHalfOfTheirPrecisionInReserveBesideACarrier) {
  constexpr int count = 1 << 18;
  for (const auto& [rate, amplitude] : {std::pair(0.0, 0.0), {97.3, 0.0}, {0.0, 1e4}, {-1600.1, 1e4}}) {
    const double coefficient = chirp_coefficient(rate, 9765.625);
    std::vector<Sample> samples = test::noise_samples(count, 1);
    test::add_tone(samples, amplitude, 37 / 512.0, coefficient);
    Spectra spectra(samples, 9765.625);
    for (const int length : {512, 4096, 131072}) {
      SCOPED_TRACE(testing::Message() << rate << " " << amplitude << " " << length);
      spectra.select(rate, length);
      const std::span<const float> expected = spectra.powers(spectra.count() - 1);
      std::vector<float> powers(length);
      const SpectrumSummary summary = LaneFft(length).powers({samples, coefficient}, count - length, powers.data());
      EXPECT_EQ(summary.top, largest_of(powers));
      EXPECT_NEAR(summary.total, sum_of(powers), 1e-6 * summary.total);
      double stray = 0;
      for (int k = 0; k < length; ++k) stray += std::pow(std::sqrt(powers[k] * 1.0) - std::sqrt(expected[k] * 1.0), 2);
      EXPECT_LT(std::sqrt(stray / summary.total), Precision::transform_error / 2);
    }
  }
}

TEST(Precision, WidensWithInterferenceAndThenGivesUp) {
  EXPECT_FLOAT_EQ(Precision(1e-6, 1e4).margin(1), 4.2e-4F);
  EXPECT_FLOAT_EQ(Precision(1e-6, 1e6).margin(1), 4.02e-3F);
  EXPECT_THROW(Precision(1e-6, 1e7).margin(1), TooFaint);
  EXPECT_THROW(Precision(1e-6, 1).margin(0), TooFaint);
  EXPECT_FLOAT_EQ(Precision().margin(0), 2e-5F);
}

TEST(LaneFolds, MarkEveryChainThatReachesTheScoreAndFewOthers) {
  Parameters p = standard_parameters(standard_samples, tracking_angle_range);
  p.pulse_display_thresh = 0.01;
  for (const int length : {8, 31, 58, 128, 935, 4099}) {
    SCOPED_TRACE(length);
    std::vector<float> powers = test::noise_powers(32 * length, length);
    for (int bin = 2; bin < 32; ++bin) {
      for (int i = bin % 7; i < length; i += 2 + bin * length / 100) powers[32 * i + bin] += 0.4F * bin;
    }
    powers[32 * (length / 2) + 1] = 1e9F;
    WindowStrip strip;
    strip.gather({0, 32, powers, Precision()}, {length, length, 1}, 0);
    LaneFolds folds;
    folds.load(strip);
    const PulseFinder finder(p, length);
    const FoldLayout layout{length};
    for (int number = 0; number < layout.chain_count(); number += 1 + length / 100) {
      const Chain chain = layout.chain(number);
      for (int lane = 1; lane < 32; ++lane) {
        const std::optional<Pulse> best = finder.find(strip.window(lane), {number, number}, 0).best;
        if (!best) continue;
        folds.aim(finder, best->score(), strip.margin());
        ASSERT_NE(folds.mark({&chain, 1})[lane], 0) << number << " " << lane;
        if (lane == 1) continue;  // too high for the integers, so always marked
        folds.aim(finder, 1.1F * best->score() + 0.05F, strip.margin());
        ASSERT_EQ(folds.mark({&chain, 1})[lane], 0) << number << " " << lane;
      }
    }
  }
}

/// Unsmoothed noise, and thresholds so low that it holds every kind of signal.
Subject dense_subject(double angle_range, std::uint32_t lengths) {
  Parameters p = standard_parameters(1 << 16, angle_range);
  p.analysis_fft_lengths = lengths;
  p.autocorr_fftlen = 1024;
  p.spike_thresh = 11;
  p.autocorr_thresh = 8;
  p.gauss_peak_power_thresh = 2;
  p.gauss_null_chi_sq_thresh = 1.7;
  p.pulse_thresh = 9;
  p.triplet_thresh = 5;
  p.max_signals = 100'000;
  Subject subject{p, test::noise_samples(p.nsamples, 5), make_plan(p)};
  std::erase_if(subject.plan.pairs, [&](const Pair& pair) {
    return std::abs(subject.plan.chirp_rate(pair)) > 1.5 * chirp_step(p, pair.fft_length);
  });
  return subject;
}

Slab whole(const Subject& subject) { return {0, static_cast<int>(subject.plan.pairs.size())}; }

Screening screened(const Subject& subject, int threads) {
  Brake brake;
  return make_cpu_engine(threads)
      ->open(subject, Caution::none, brake)
      ->screen(whole(subject), bars_after({}, subject.parameters));
}

Findings settled(const Subject& subject, Screening screening) {
  Brake brake;
  Measurer measurer(subject);
  return settle({}, whole(subject), std::move(screening), subject.parameters, measurer, brake, [](const Log&) {})
      .findings(subject.parameters.max_signals);
}

/// Returns how many signals are logged.
std::size_t expect_nothing_missed(const Subject& subject, int threads) {
  Screening everything{.bars = bars_after({}, subject.parameters)};
  for (int pair = 0; pair < whole(subject).end; ++pair) {
    for (const Kind kind : all_kinds) add_every_place(subject, pair, kind, everything.candidates);
  }
  const Findings expected = settled(subject, everything);
  const Findings found = settled(subject, screened(subject, threads));
  EXPECT_EQ(found.logged.size(), expected.logged.size());
  EXPECT_TRUE(found == expected);
  return expected.logged.size();
}

TEST(CpuScreen, MissesNothingBesideACarrierOfAnyStrength) {
  for (const double angle_range : {tracking_angle_range, drifting_angle_range}) {
    for (const double amplitude : {0.0, 20.0, 1e5}) {
      SCOPED_TRACE(testing::Message() << angle_range << " " << amplitude);
      Subject subject = dense_subject(angle_range, 8 + 32 + 512 + 1024);
      test::add_tone(subject.samples, amplitude, 0.125);
      EXPECT_GT(expect_nothing_missed(subject, 2), 10U);
    }
  }
}

TEST(CpuScreen, MissesNothingAroundSilence) {
  Subject subject = dense_subject(drifting_angle_range, 16 + 1024);
  std::fill_n(subject.samples.begin() + 20'000, 12'000, Sample());
  EXPECT_GT(expect_nothing_missed(subject, 1), 10U);
}

TEST(CpuScreen, ThreadsShareOneHeavyPair) {
  Subject subject = dense_subject(tracking_angle_range, 16);
  subject.plan.pairs = {{.fft_length = 16, .pulses = true}};
  for (const int threads : {1, 3, 64}) EXPECT_GT(expect_nothing_missed(subject, threads), 10U);
}

TEST(CpuScreen, RaisesItsBarsAndReturnsLittleFromNoise) {
  Subject subject = dense_subject(tracking_angle_range, 256 + 1024);
  subject.parameters.spike_thresh = subject.parameters.autocorr_thresh = subject.parameters.pulse_thresh = 24;
  subject.parameters.triplet_thresh = 10;
  const Screening screening = screened(subject, 1);
  const Findings findings = settled(subject, screening);
  EXPECT_LT(screening.candidates.size(), 10U);
  for (const Kind kind : {Kind::spike, Kind::autocorr, Kind::pulse}) {
    EXPECT_NEAR(screening.bars[kind] / findings.best[kind].value().score, 0.999, 0.001) << name_of(kind);
  }
}

TEST(CpuScreen, AsksForASmallerSlabWhenCrowded) {
  Subject subject = dense_subject(tracking_angle_range, 8);
  subject.parameters.spike_thresh = 1;
  subject.parameters.triplet_max = 0;
  subject.plan.pairs.assign(40, {.fft_length = 8});
  EXPECT_FALSE(screened(subject, 2).complete);
  subject.plan.pairs.resize(2);
  EXPECT_TRUE(screened(subject, 2).complete);
}

TEST(CpuScreen, StopsInsideAHeavyPair) {
  Subject subject = dense_subject(tracking_angle_range, 32);
  ASSERT_TRUE(subject.plan.pairs[0].pulses);
  Brake brake;
  brake.stop();
  Finds finds({0, 1}, {});
  EXPECT_THROW(PairScreen(subject, true, brake).screen(0, {}, finds), Stopped);
}

}  // namespace
}  // namespace mb::cpu
