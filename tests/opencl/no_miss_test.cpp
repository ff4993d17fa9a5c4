// No screen may miss a signal that is only just logged, or a best one: with each of them the findings must be those
// of measuring every place.

#include <gtest/gtest.h>

#include <algorithm>

#include "cpu/cpu_engine.hpp"
#include "opencl/api.hpp"
#include "opencl/capabilities.hpp"
#include "synthesis/recipe.hpp"
#include "tests/opencl/device.hpp"
#include "tests/search/borderline.hpp"
#include "tests/search/engines.hpp"
#include "tests/search/extreme_headers.hpp"

namespace mb::test {
namespace {

std::unique_ptr<Engine> engine_named(const std::string& name) {
  if (name == "cpu") return make_cpu_engine(1);
  Tuning tuning = test_tuning();
  if (name == "half" && capabilities_of(test_device(), tuning).half == HalfArithmetic::none) {
    tuning.half_arithmetic = HalfArithmetic::emulation;
  }
  if (name == "half_by_extension") tuning.half_arithmetic = HalfArithmetic::extension;
  if (name == "portable") tuning.portable = true;
  if (name == "full") tuning.precision = Precision::full;
  if (name == "clfft") tuning.fft = FftSource::clfft;
  return opencl_engine(tuning);
}

/// NVIDIA's newer cards do, though they may not list it.
bool compiles_half_extension(const DeviceInfo& device) {
  return capabilities_of(device, {}).half == HalfArithmetic::assembly ||
         cl::Device(device.id).getInfo<CL_DEVICE_EXTENSIONS>().find("cl_khr_fp16") != std::string::npos;
}

class NoMiss : public testing::TestWithParam<const char*> {
 protected:
  void SetUp() override {
    if (GetParam() == std::string("half_by_extension") && !compiles_half_extension(test_device())) {
      GTEST_SKIP() << "the device has no cl_khr_fp16";
    }
    engine_ = engine_named(GetParam());
  }

  void check(const Borderline& borderline) {
    SCOPED_TRACE(borderline.name);
    const Findings expected = findings_without_a_screen(borderline.subject);
    // Beside an overwhelming tone, the host's own rounding takes some below the threshold.
    ASSERT_GE(borderline.planted, 4);
    ASSERT_GE(std::ranges::count(expected.logged, borderline.kind, &Signal::kind), borderline.planted / 4);
    expect_findings(borderline.subject, expected);
  }

  void expect_findings(const Subject& subject, const Findings& expected) {
    const Watched watched = watch_search(subject, *engine_);
    EXPECT_EQ(watched.faults, std::vector<std::string>());
    EXPECT_EQ(watched.findings.logged.size(), expected.logged.size());
    EXPECT_TRUE(watched.findings == expected);
  }

  /// `--gtest_shuffle --gtest_random_seed=N` gives other cases.
  unsigned next_seed() {
    return ++seed_ + (GTEST_FLAG_GET(shuffle) ? 1000 * testing::UnitTest::GetInstance()->random_seed() : 0);
  }
  const Interference& none() const { return interferences().front(); }

 private:
  std::unique_ptr<Engine> engine_;
  unsigned seed_ = 0;
};

TEST_P(NoMiss, Spikes) {
  for (const int length : {32, 512, 4096, 32768}) {
    for (const Interference& interference : interferences())
      check(borderline_spikes(length, interference, next_seed()));
  }
}

TEST_P(NoMiss, Autocorrelations) {
  for (const Interference& interference : interferences())
    check(borderline_autocorrelations(16384, interference, next_seed()));
  check(borderline_autocorrelations(1024, none(), next_seed()));  // too short for the fused kernels
}

TEST_P(NoMiss, AnAutocorrelationAtEveryChirpRate) {
  Recipe recipe{.parameters = standard_parameters(1 << 15, 0)};
  recipe.parameters.analysis_fft_lengths = recipe.parameters.autocorr_fftlen = 16384;
  recipe.parameters.chirps = {{4, 16384}};
  std::vector<Sample> samples = synthesise(recipe);
  for (std::size_t i = samples.size() - 1; i >= 2; --i) samples[i] += 0.04F * samples[i - 2];  // an echo
  Subject subject{recipe.parameters, samples, make_plan(recipe.parameters)};
  const Findings unlimited = findings_without_a_screen(subject);
  subject.parameters.autocorr_thresh = unlimited.best[Kind::autocorr].value_or(Signal{}).score * 0.9999;
  check({"an echo", Kind::autocorr, 4, subject});
}

TEST_P(NoMiss, Gaussians) {
  for (const double angle_range : {0.226, 0.3, 0.42, 0.7, 1.12}) {
    for (const int spectra_per_step : {1, 2, 8})
      check(borderline_gaussians(spectra_per_step, angle_range, none(), next_seed()));
  }
  for (const Interference& interference : interferences())
    check(borderline_gaussians(1, 0.42, interference, next_seed()));
}

TEST_P(NoMiss, Triplets) {
  for (const bool folded : {false, true}) {
    for (const int length : {32, 45, 128, 700, 2048}) check(borderline_triplets(length, folded, none(), next_seed()));
    for (const Interference& interference : interferences())
      check(borderline_triplets(200, folded, interference, next_seed()));
  }
  check(borderline_triplets(32768, false, none(), next_seed()));
}

TEST_P(NoMiss, Pulses) {
  for (const int length : {29, 32, 58, 64, 100, 128, 131, 143, 200, 256, 263, 264, 512, 935, 1870, 2048, 4096}) {
    check(borderline_pulses(length, none(), next_seed()));
  }
  for (const Interference& interference : interferences()) {
    for (const int length : {90, 1024}) check(borderline_pulses(length, interference, next_seed()));
  }
}

TEST_P(NoMiss, PulsesInLongWindows) {
  for (const int length : {8192, 8500}) check(borderline_pulses(length, none(), next_seed()));
}

class LongNoMiss : public NoMiss {};

TEST_P(LongNoMiss, PulsesInTheLongestWindows) {
  for (const int length : {16384, 21000, 32768, 40960, 50000}) check(borderline_pulses(length, none(), next_seed()));
  check(borderline_pulses(16384, interferences()[1], next_seed()));
}

TEST_P(LongNoMiss, TheLongestTransforms) {
  for (const Interference& interference : interferences()) {
    for (const int length : {8192, 16384, 65536}) check(borderline_spikes(length, interference, next_seed()));
    for (const int length : {8192, 131072}) check(borderline_autocorrelations(length, interference, next_seed()));
  }
}

TEST_P(LongNoMiss, TransformsLongerThanInRealWork) {
  for (const int length : {1 << 18, 1 << 19, 1 << 20, 1 << 21})
    check(borderline_autocorrelations(length, none(), next_seed(), 4));
  check(borderline_spikes(1 << 20, interferences()[1], next_seed()));
}

TEST_P(LongNoMiss, HeadersAtTheirLimits) {
  for (const ExtremeWorkunit& extreme : extreme_workunits(500, 2 + 32 + 512)) {
    SCOPED_TRACE(extreme.changes);
    const Subject subject = prepare(extreme.workunit.parameters, extreme.workunit.samples);
    expect_findings(subject, findings_without_a_screen(subject));
  }
}

const auto engines = testing::Values("cpu", "half", "half_by_extension", "portable", "full", "clfft");
std::string engine_name(const testing::TestParamInfo<const char*>& info) { return info.param; }

INSTANTIATE_TEST_SUITE_P(, NoMiss, engines, engine_name);
INSTANTIATE_TEST_SUITE_P(, LongNoMiss, engines, engine_name);

}  // namespace
}  // namespace mb::test
