#include <gmock/gmock.h>

#include <numbers>

#include "bench/process.hpp"
#include "formats/files.hpp"
#include "formats/header.hpp"
#include "formats/result.hpp"
#include "formats/workunit.hpp"
#include "science/check_parameters.hpp"
#include "science/comparison.hpp"
#include "science/geometry.hpp"
#include "synthesis/recipe.hpp"
#include "tests/support/folders.hpp"
#include "tests/support/text.hpp"

namespace mb {
namespace {

using testing::AllOf;
using testing::HasSubstr;
using testing::Not;

Signal signal_of(Kind kind, double freq = 1420e6) {
  return {kind, 25, 2, 2460000.5, 7.5, 12, freq, freq, 1024, 3, 4, 5, 6, 7, 8, 9, 10, 11};
}

Findings spikes(int count) {
  Findings findings{.overflow = true};
  for (int i = 0; i < count; ++i) findings.logged.push_back(signal_of(Kind::spike, 1420e6 + i));
  return findings;
}

TEST(Comparison, EachFieldMatchesUpToItsToleranceAndNoFurther) {
  struct Case {
    Kind kind;
    double Signal::*field;
    double tolerance;
  };
  const std::vector<Case> cases{{Kind::spike, &Signal::ra, 0.00066},        {Kind::spike, &Signal::decl, 0.01},
                                {Kind::spike, &Signal::time, 1.0 / 86400},  {Kind::spike, &Signal::freq, 0.01},
                                {Kind::spike, &Signal::chirp_rate, 0.01},   {Kind::spike, &Signal::peak_power, 0.25},
                                {Kind::autocorr, &Signal::delay, 0.04},     {Kind::gaussian, &Signal::mean_power, 0.02},
                                {Kind::gaussian, &Signal::sigma, 0.05},     {Kind::gaussian, &Signal::chisqr, 0.06},
                                {Kind::pulse, &Signal::mean_power, 0.02},   {Kind::pulse, &Signal::snr, 0.1},
                                {Kind::pulse, &Signal::thresh, 0.11},       {Kind::pulse, &Signal::period, 0.01},
                                {Kind::triplet, &Signal::mean_power, 0.02}, {Kind::triplet, &Signal::period, 0.09}};
  for (const Case& each : cases) {
    SCOPED_TRACE(&each - cases.data());
    const Findings original{{signal_of(each.kind)}, {}, true};
    Findings changed = original;
    changed.logged[0].*each.field -= 0.9 * each.tolerance;
    EXPECT_EQ(compare(original, changed).verdict, Verdict::strongly_similar);
    EXPECT_NEAR(compare(original, changed).quality.value_or(0), 10, 0.01);
    changed.logged[0].*each.field -= 0.2 * each.tolerance;
    EXPECT_EQ(compare(original, changed).verdict, Verdict::different);
  }
}

TEST(Comparison, OrderDuplicatesAndDetectionFrequencyDoNotCount) {
  Findings changed = spikes(3);
  std::swap(changed.logged[0], changed.logged[2]);
  changed.logged.push_back(changed.logged[1]);
  changed.logged[0].detection_freq += 100;
  EXPECT_EQ(compare(spikes(3), changed).verdict, Verdict::strongly_similar);
  EXPECT_EQ(compare(spikes(3), changed).quality, 100);
}

TEST(Comparison, HalfOfEachSideMakesAWeakSimilarity) {
  EXPECT_EQ(compare(spikes(4), spikes(2)).verdict, Verdict::weakly_similar);
  EXPECT_EQ(compare(spikes(2), spikes(5)).verdict, Verdict::different);
  EXPECT_EQ(compare(spikes(0), spikes(0)).verdict, Verdict::different);
}

TEST(Comparison, KindsLengthsAndBestSignalsAreKeptApart) {
  Findings other = spikes(1);
  other.logged[0].kind = Kind::triplet;
  EXPECT_EQ(compare(spikes(1), other).verdict, Verdict::different);
  other = spikes(1);
  other.logged[0].fft_len *= 2;
  EXPECT_EQ(compare(spikes(1), other).verdict, Verdict::different);
  other = spikes(1);
  other.best[Kind::spike] = other.logged[0];
  EXPECT_EQ(compare(spikes(1), other).verdict, Verdict::weakly_similar);
}

TEST(Synthesis, StandardHeadersAreValidAndOfTheirClassAtEverySize) {
  for (int nsamples = min_samples; nsamples <= max_samples; nsamples *= 2) {
    for (const double angle_range : {0.0, tracking_angle_range, drifting_angle_range, fast_angle_range}) {
      const Parameters parameters = standard_parameters(nsamples, angle_range);
      EXPECT_EQ(test::refusal_of([&] { check_parameters(parameters); }), "accepted");
      EXPECT_EQ(drifts(parameters), angle_range == drifting_angle_range);
    }
  }
}

TEST(Synthesis, EightTimesTheSamplesWithTenTimesTheChirpRangeIsWithinTheLimits) {
  for (const double angle_range : {tracking_angle_range, drifting_angle_range, 8 * drifting_angle_range}) {
    Parameters parameters = standard_parameters(standard_samples, angle_range);
    parameters.nsamples *= 8;
    limit_chirps(parameters, 1000);
    EXPECT_EQ(test::refusal_of([&] { check_parameters(parameters); }), "accepted");
  }
}

TEST(Synthesis, StrengthIsInMeanNoisePowers) {
  const Parameters parameters = standard_parameters(4096, 0);
  std::vector<Sample> samples(parameters.nsamples);
  add_plant(parameters, {Kind::spike, 64, 30, 5 * parameters.sample_rate / 64}, samples);
  std::complex<double> bin = 0;
  for (int n = 0; n < parameters.nsamples; ++n)
    bin += std::complex<double>(samples[n]) * std::polar(1.0, 2 * std::numbers::pi * 5 * n / 64);
  EXPECT_NEAR(std::norm(bin) / 64, 30, 1e-4);
}

class Tool : public testing::Test {
 protected:
  Outcome run(const char* program, std::vector<std::string> arguments) const {
    arguments.insert(arguments.begin(), test::build_folder() / program);
    return run_process({arguments, folder.path()});
  }

  void write_result(const char* name, Findings findings) const {
    findings.overflow = false;
    replace_file(folder / name, format_result(format_header({"sample", standard_parameters(4096, 0)}), findings));
  }

  test::ScratchFolder folder;
};

TEST_F(Tool, CompareGivesTheVerdictAsTextAndAsItsStatus) {
  Findings findings = spikes(4);
  write_result("a", findings);
  findings.logged[0].peak_power *= 0.999;
  write_result("close", findings);
  findings.logged[1].chirp_rate += 1;
  findings.logged.push_back(signal_of(Kind::pulse));
  write_result("far", findings);

  const Outcome close = run("mbtool", {"compare", "a", "close"});
  EXPECT_EQ(close.status, 0);
  EXPECT_THAT(close.out, AllOf(HasSubstr("peak_power  25  24.975"),
                               testing::ContainsRegex("strongly similar, Q = (90.00|89.99)%")));
  EXPECT_EQ(run("mbtool", {"compare", "a", "close", "--min-q", "99"}).status, 1);
  const Outcome far = run("mbtool", {"compare", "a", "far"});
  EXPECT_EQ(far.status, 1);
  EXPECT_THAT(far.out, AllOf(HasSubstr("weakly similar"), testing::ContainsRegex("chirp_rate +3 +4 +100"),
                             HasSubstr("only in B"), Not(HasSubstr("only in A"))));
  const Outcome missing = run("mbtool", {"compare", "a", "none"});
  EXPECT_EQ(missing.status, 2);
  EXPECT_EQ(missing.err, "mbtool: none: cannot read it: No such file or directory\n");
}

TEST_F(Tool, MakeFollowsItsOptionsAndItsSeed) {
  const auto make = [&](const char* seed) {
    EXPECT_EQ(
        run("mbtool", {"make", "x.wu", "--samples", "8192", "--bits", "8", "--angle-range", "1.5", "--seed", seed})
            .status,
        0);
    return read_workunit(folder / "x.wu");
  };
  const Workunit workunit = make("7");
  EXPECT_EQ(workunit.name, "x");
  EXPECT_EQ(workunit.samples.size(), 8192U);
  EXPECT_EQ(workunit.bits_per_sample, 8);
  EXPECT_EQ(workunit.parameters.true_angle_range, 1.5);
  EXPECT_EQ(make("7").fingerprint, workunit.fingerprint);
  EXPECT_NE(make("8").fingerprint, workunit.fingerprint);
}

TEST_F(Tool, MakeRefusesWhatCannotBeAndWritesNothing) {
  for (const auto& [option, cause] : {std::pair("--samples=5000", "power of two"),
                                      {"--bits=3", "--bits"},
                                      {"--angle-range=-1", "angle_range"},
                                      {"--plant=blip", "\"blip\""},
                                      {"--plant=spike:period=1", "no \"period\""},
                                      {"--plant=spike:time=999", "a time from"},
                                      {"--plant=spike:freq=nan", "a frequency"},
                                      {"--plant=pulse:period=0", "a period"},
                                      {"--plant=spike:fft=100", "fft"}}) {
    const Outcome outcome = run("mbtool", {"make", "x.wu", option});
    EXPECT_EQ(outcome.status, 2);
    EXPECT_THAT(outcome.err, HasSubstr(cause));
    EXPECT_FALSE(std::filesystem::exists(folder / "x.wu"));
  }
}

TEST_F(Tool, APlantIsFoundWhereItWasAskedFor) {
  ASSERT_EQ(run("mbtool", {"make", "x.wu", "--samples", "32768", "--plant",
                           "spike:freq=-1000,chirp=-7,time=2,fft=4096,strength=150"})
                .status,
            0);
  ASSERT_EQ(run("multibeam", {"-cpu", "x.wu"}).status, 0);
  const Signal best = read_result(folder / "x.result.sah").findings.best[Kind::spike].value_or(Signal{});
  const double seconds = (best.time - 2460000.5) * 86400;
  EXPECT_NEAR(seconds, 2, 0.21);
  EXPECT_NEAR(best.detection_freq, 1420e6 - 1000 - 7 * seconds, 2.4);
  EXPECT_NEAR(best.chirp_rate, -7, 6);
}

TEST_F(Tool, TypicalPlantsAreFoundInEveryClassAndNotInNoise) {
  for (const double angle_range : {tracking_angle_range, drifting_angle_range, fast_angle_range}) {
    Recipe recipe{standard_parameters(1 << 17, angle_range)};
    limit_chirps(recipe.parameters, 3);
    const std::vector<Plant> plants = one_of_each(recipe.parameters);
    for (const bool planted : {true, false}) {
      recipe.plants = planted ? plants : std::vector<Plant>{};
      replace_file(folder / "x.wu", make_workunit(recipe));
      ASSERT_EQ(run("multibeam", {"-cpu", "x.wu"}).status, 0);
      const std::vector<Signal> signals = read_result(folder / "x.result.sah").findings.logged;
      for (const Plant& plant : plants) {
        EXPECT_EQ(std::ranges::any_of(
                      signals, [&](const Signal& signal) { return is_detection_of(recipe.parameters, plant, signal); }),
                  planted)
            << name_of(plant.kind) << " at " << angle_range;
      }
    }
  }
}

TEST_F(Tool, TheDemoFindsAllThatItPlants) {
  const Outcome outcome = run("mbtool", {"demo", "--", "-cpu"});
  EXPECT_EQ(outcome.status, 0) << outcome.err;
  EXPECT_THAT(outcome.out,
              AllOf(HasSubstr("Device:"), HasSubstr("triplet"), HasSubstr("found ("), Not(HasSubstr("not found"))));
}

TEST_F(Tool, ConstantDataIsBlamedOnTheWorkunit) {
  const Parameters parameters = standard_parameters(4096, 0);
  for (const int bits : {2, 16}) {
    replace_file(folder / "x.wu", format_workunit("x", parameters, std::vector<Sample>(4096), bits));
    const Outcome outcome = run("multibeam", {"-cpu", "x.wu"});
    EXPECT_GT(outcome.status, 0);
    EXPECT_THAT(outcome.err, HasSubstr("data is constant"));
    EXPECT_FALSE(std::filesystem::exists(folder / "x.result.sah"));
  }
}

}  // namespace
}  // namespace mb
