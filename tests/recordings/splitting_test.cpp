#include <gmock/gmock.h>

#include <random>

#include "formats/workunit.hpp"
#include "recordings/channel_store.hpp"
#include "recordings/splitter.hpp"
#include "science/geometry.hpp"
#include "science/plan.hpp"
#include "synthesis/standard.hpp"
#include "tests/recordings/recorder.hpp"
#include "tests/support/folders.hpp"
#include "tests/support/text.hpp"

namespace mb {
namespace {

using test::refusal_of;
using testing::DoubleNear;
using testing::ElementsAre;
using testing::FieldsAre;
using testing::HasSubstr;

/// The power of a unit tone in each channel.
std::vector<double> response(const ChannelLayout& layout, FilterBank& bank, double offset) {
  std::vector<Sample> samples(50 * layout.count);
  for (std::size_t n = 0; n < samples.size(); ++n) samples[n] = test::carrier(offset, 0, n / layout.input_rate);
  std::vector<double> powers(layout.count);
  bank.restart();
  bank.push(samples, [&](std::span<const Sample> frame) {
    std::ranges::transform(frame, powers.begin(), [](Sample x) { return std::norm(x); });
  });
  return powers;
}

TEST(FilterBank, ChannelsAreNear10kHzAndOverlap) {
  for (const double rate : {48e3, 96e3, 250e3, 1.024e6, 2.048e6, 2.4e6, 10e6, 20e6, 61.44e6}) {
    const ChannelLayout layout = layout_for(rate);
    EXPECT_NEAR(layout.channel_rate(), 10'200, rate < 1e6 ? 2000 : 700) << rate;
    EXPECT_LE(layout.spacing(), 0.94 * layout.channel_rate());
    EXPECT_NEAR(layout.offset(0) - layout.spacing() / 2, -rate / 2, 1e-6);
  }
}

TEST(FilterBank, EveryFrequencyIsWholeInItsChannelAndAbsentFromFarOnes) {
  const ChannelLayout layout = layout_for(2.4e6);
  FilterBank bank(layout);
  for (int step = -10; step <= 10; ++step) {
    const std::vector<double> powers = response(layout, bank, layout.offset(30) + step / 20.0 * layout.spacing());
    EXPECT_NEAR(powers[30], 1, 0.02) << step;
    for (int channel = 0; channel < layout.count; ++channel)
      ASSERT_TRUE(std::abs(channel - 30) < 2 || powers[channel] < 1e-7);
  }
}

TEST(FilterBank, WhatFoldsBackAtAnEdgeKeepsNoiseWhite) {
  const ChannelLayout layout = layout_for(250e3);
  FilterBank bank(layout);
  for (int step = 0; step <= 20; ++step) {
    const double inside = (0.5 - step / 200.0) * layout.channel_rate();
    const double outside = inside - layout.channel_rate();
    EXPECT_NEAR(response(layout, bank, inside)[layout.middle()] + response(layout, bank, outside)[layout.middle()], 1,
                0.015)
        << step;
  }
}

TEST(ChannelStore, GivesBackTheLatestSamplesAfterWrappingRound) {
  const test::ScratchFolder folder;
  const std::vector<Sample> samples = test::receiver_noise(3 * 30'000, 1);
  ChannelStore store(folder.path(), 3, 8192);
  for (std::size_t i = 0; i < samples.size(); i += 3) store.add(std::span(samples).subspan(i, 3));
  EXPECT_TRUE(std::filesystem::is_empty(folder.path()));
  std::vector<Sample> latest(8192);
  const std::size_t first = store.frames() - latest.size();
  store.read(1, first, latest);
  for (std::size_t i = 0; i < latest.size(); ++i)
    ASSERT_LT(std::abs(latest[i] - samples[3 * (first + i) + 1]), 0.02) << i;
}

TEST(Observation, NoAntennaOrRateCostsMoreThanAStandardWorkunit) {
  const auto pairs = [](const Parameters& parameters) { return make_plan(parameters).pairs.size(); };
  const std::size_t most = pairs(standard_parameters(standard_samples, 0.23));
  for (const double rate : {1000.0, 9000.0, 12000.0}) {
    EXPECT_LE(pairs(observation_parameters({}, standard_samples, rate)),
              1.001 * pairs(standard_parameters(standard_samples, 0)));
    EXPECT_LE(pairs(observation_parameters({.beam = 0.05}, standard_samples, rate)), most);
  }
  EXPECT_FALSE(drifts(observation_parameters({}, standard_samples, 10e3)));
  EXPECT_TRUE(drifts(observation_parameters({.beam = 0.05}, standard_samples, 10e3)));
}

TEST(Observation, AFixedDishTurnsWithTheEarth) {
  const Observation observation{.ra = 23.5, .dec = 60};
  Parameters parameters = observation_parameters(observation, 4096, 4096);
  place_workunit(parameters, observation, 1e9, test::sample_start + 3600, test::sample_start);
  EXPECT_NEAR(parameters.track[0].ra, 0.50274, 1e-5);
  EXPECT_NEAR(parameters.time_recorded_jd, test::sample_start_jd + 1.0 / 24, 1e-9);
  EXPECT_NEAR(parameters.true_angle_range, 0.002089, 1e-6);
  place_workunit(parameters, {.ra = 23.5, .drift = 0}, 1e9, test::sample_start + 3600, test::sample_start);
  EXPECT_EQ(parameters.track[1].ra, 23.5);
}

class Splitting : public testing::Test {
 protected:
  SplitSummary split(std::vector<Sample> samples, double rate, std::vector<Stretch> stretches = {{0, 1e9, 0}}) {
    std::span<const Sample> left = samples;
    const auto read = [&](std::span<Sample> to) {
      const std::size_t count = std::min(to.size(), left.size());
      std::ranges::copy(left.first(count), to.begin());
      left = left.subspan(count);
      return count;
    };
    return split_recording({read, samples.size(), rate, std::move(stretches)}, settings, [](double, int) {});
  }

  /// The frequency, start and size of each workunit, in order.
  std::vector<std::tuple<double, double, int>> written() const {
    std::vector<std::tuple<double, double, int>> all;
    for (const auto& entry : std::filesystem::directory_iterator(folder.path())) {
      const Parameters parameters = read_workunit(entry.path()).parameters;
      all.emplace_back(parameters.base, (parameters.time_recorded_jd - 2440587.5) * 86400, parameters.nsamples);
    }
    std::ranges::sort(all);
    return all;
  }

  static auto workunit(double frequency, double start, int size) {
    return FieldsAre(frequency, DoubleNear(start, 1e-4), size);
  }

  test::ScratchFolder folder;
  SplitSettings settings{folder.path(), "x"};
};

TEST_F(Splitting, ALongRecordingGetsStandardWorkunitsAndOneForItsEnd) {
  EXPECT_EQ(split(test::receiver_noise(2 * standard_samples + 200'000, 1), 10e3).seconds_left_out, 0);
  EXPECT_THAT(written(), ElementsAre(workunit(1e9, 0, standard_samples), workunit(1e9, 104.8576, standard_samples),
                                     workunit(1e9, 203.5008, 262144)));
}

TEST_F(Splitting, EverySampleIsInAWorkunitWhateverTheLength) {
  constexpr double rate = 10e3;
  std::mt19937 random(1);
  std::vector lengths{4096, 4097, 8191, 65536, 65537};
  for (int i = 0; i < 10; ++i) lengths.push_back(4096 + static_cast<int>(random() % 100'000));
  for (const int length : lengths) {
    std::filesystem::remove_all(folder.path());
    split(test::receiver_noise(length, 1), rate);
    long covered = 0;
    for (const auto& [frequency, start, size] : written()) {
      ASSERT_LE(std::lround(start * rate), covered) << length;
      covered = std::lround(start * rate) + size;
    }
    EXPECT_EQ(covered, length);
  }
}

TEST_F(Splitting, ARetuneStartsNewWorkunits) {
  const SplitSummary summary =
      split(test::receiver_noise(30'000, 1), 10e3, {{1000, 1e9, 0}, {10'000, 2e9, 50}, {11'000, 3e9, 60}});
  EXPECT_THAT(written(), ElementsAre(workunit(1e9, 0, 8192), workunit(1e9, 0.4904, 4096), workunit(3e9, 60, 16384),
                                     workunit(3e9, 61.4904, 4096)));
  EXPECT_NEAR(summary.seconds_left_out, 0.1, 1e-9);
}

TEST_F(Splitting, ABandPicksTheChannelsThatTouchIt) {
  settings.band = Band{1e9 + 4000, 1e9 + 10'000};
  split(test::receiver_noise(17'000, 1), 48e3);
  EXPECT_THAT(written(), ElementsAre(workunit(1e9, 0.0025, 4096), workunit(1e9, 0.0104, 4096),
                                     workunit(1e9 + 9600, 0.0025, 4096), workunit(1e9 + 9600, 0.0104, 4096)));
}

TEST_F(Splitting, WhatGivesNoWorkunitIsRefusedByName) {
  std::vector<Sample> noise = test::receiver_noise(17'000, 1);
  EXPECT_THAT(refusal_of([&] { split({}, 48e3); }), HasSubstr("too short"));
  EXPECT_THAT(refusal_of([&] { split(noise, 96e3); }), HasSubstr("too short"));
  EXPECT_THAT(refusal_of([&] { split(std::vector(17'000, Sample(-127.5, -127.5)), 48e3); }), HasSubstr("silent"));
  EXPECT_THAT(refusal_of([&] { split(noise, 48e3, {{0, 1420.405, 0}}); }), HasSubstr("--freq"));
  noise[5000] = NAN;
  EXPECT_THAT(refusal_of([&] { split(noise, 48e3); }), HasSubstr("not finite"));
  settings.band = Band{2e9, 3e9};
  EXPECT_THAT(refusal_of([&] { split(noise, 48e3); }), HasSubstr("--band lies outside"));
  settings.observation.dec = 91;
  EXPECT_THAT(refusal_of([&] { split(noise, 48e3); }), HasSubstr("--dec"));
  EXPECT_TRUE(std::filesystem::is_empty(folder.path()));
}

}  // namespace
}  // namespace mb
