#include <fmt/core.h>
#include <gmock/gmock.h>

#include <nlohmann/json.hpp>

#include "bench/process.hpp"
#include "formats/files.hpp"
#include "recordings/filter_bank.hpp"
#include "tests/recordings/recorder.hpp"
#include "tests/support/folders.hpp"

namespace mb {
namespace {

using Json = nlohmann::json;
using Arguments = std::vector<std::string>;

constexpr double tuned = 1420.405e6;

/// Noise with a receiver's DC offset, a tone that drifts and lasts for a part of the time, and a keyed carrier.
struct Sky {
  unsigned rate = 48'000;
  double seconds = 5.5;
  double tone = 13'300;  ///< Hz from the tuned frequency, at the start
  double drift = -11;
  double tone_from = 2;
  double tone_until = 3.5;
  double pulses = -17'000;
  double period = 0.1234;
  bool empty = false;

  std::vector<Sample> samples() const {
    // Powers over that of the noise in one hertz. The tone is 26 dB below the noise of a 48 kHz recording.
    const float tone_amplitude = std::sqrt(120.0F / rate);
    const float pulse_amplitude = std::sqrt(1300.0F / rate);
    std::vector<Sample> all = test::receiver_noise(rate * seconds, 1);
    for (std::size_t n = 0; n < all.size(); ++n) {
      const double t = static_cast<double>(n) / rate;
      all[n] += Sample(0.1, -0.05);
      if (!empty && t >= tone_from && t < tone_until) all[n] += tone_amplitude * test::carrier(tone, drift, t);
      if (!empty && std::fmod(t, period) < 0.005) all[n] += pulse_amplitude * test::carrier(pulses, 0, t);
    }
    return all;
  }
};

class RecordingToReport : public testing::TestWithParam<std::string> {
 protected:
  void run(const char* program, Arguments arguments, const std::filesystem::path& input = "/dev/null") const {
    arguments.insert(arguments.begin(), test::build_folder() / program);
    const Outcome outcome = run_process({arguments, folder.path(), {}, input});
    ASSERT_TRUE(outcome.succeeded()) << outcome.err;
  }

  /// Returns what `split` must be told.
  Arguments record(const Sky& sky, const std::string& format) const {
    std::vector<Sample> samples = sky.samples();
    const auto file = [&](const std::string& name, const std::string& content, Arguments arguments = {}) {
      replace_file(folder / name, content);
      arguments.push_back(name);
      return arguments;
    };
    if (format == "wav") return file("x.wav", test::wav_file(samples, sky.rate, tuned));
    if (format == "rf64")
      return file("SDRSharp_20240131_210500Z_1420405000Hz_IQ.wav", test::rf64_file(samples, sky.rate));
    if (format == "sigmf") {
      file("x.sigmf-data", test::encoded(samples, "ci16_be"));
      return file("x.sigmf-meta", fmt::format(R"({{"global": {{"core:datatype": "ci16_be", "core:sample_rate": {}}},
          "captures": [{{"core:sample_start": 0, "core:frequency": {}, "core:datetime": "2024-01-31T21:05:00Z"}}]}})",
                                              sky.rate, tuned));
    }
    Arguments told{
        "--rate", fmt::format("{}k", sky.rate / 1000), "--freq", "1420.405MHz", "--start", "2024-01-31T21:05:00Z"};
    if (format == "swapped") {
      for (Sample& sample : samples) sample = {sample.imag(), sample.real()};
      told.emplace_back("--swap-iq");
      return file("x.cf32", test::encoded(samples, "cf32"), told);
    }
    if (format == "piped") {
      file("input", test::encoded(samples, "cu8"));
      told.insert(told.end(), {"--format", "cu8", "-"});
      return told;
    }
    told.insert(told.end(), {"--format", format});
    return file("x.bin", test::encoded(samples, format), told);
  }

  Json findings(const Sky& sky, const std::string& format, const Arguments& more = {}) const {
    std::filesystem::remove_all(folder / "work");
    Arguments split = record(sky, format);
    split.insert(split.begin(), {"split", "--out", "work"});
    split.insert(split.end(), more.begin(), more.end());
    run("mbtool", split, format == "piped" ? folder / "input" : "/dev/null");
    Arguments search{"-cpu", "-nthreads", "1", "-o", "work"};
    for (const auto& entry : std::filesystem::directory_iterator(folder / "work")) search.push_back(entry.path());
    run("multibeam", search);
    run("mbtool", {"report", "work", "--json", "signals.json"});
    Json report = Json::parse(read_file(folder / "signals.json", 1 << 26));
    for (const Json& result : report.at("results")) EXPECT_EQ(result.at("overflow"), false);
    return report;
  }

  test::ScratchFolder folder;
};

/// Among those within `reach` Hz of a frequency.
Json strongest(const Json& report, const char* kind, const char* by, double frequency, double reach) {
  Json best;
  for (const Json& signal : report.at("signals")) {
    if (signal.at("kind") != kind || std::abs(signal.at("detection_freq").get<double>() - frequency) > reach) continue;
    if (best.is_null() || signal.at(by) > best.at(by)) best = signal;
  }
  return best;
}

double block_of(const Json& signal) {
  return signal.at("fft_len").get<double>() / signal.at("sample_rate").get<double>();
}

void expect_tone(const Sky& sky, const Json& report) {
  const Json spike = strongest(report, "spike", "peak_power", tuned + sky.tone, 2000);
  ASSERT_FALSE(spike.is_null());
  const double block = block_of(spike);
  const double time = (spike.at("time").get<double>() - test::sample_start_jd) * 86400;
  EXPECT_NEAR(time, (sky.tone_from + sky.tone_until) / 2, block);
  EXPECT_NEAR(spike.at("detection_freq"), tuned + sky.tone + sky.drift * time, 2 / block);
  EXPECT_NEAR(spike.at("chirp_rate"), sky.drift, 2 / (block * block));
  EXPECT_GT(spike.at("chirp_rate").get<double>() * sky.drift, 0);
}

void expect_pulses(const Sky& sky, const Json& report) {
  const Json pulse = strongest(report, "pulse", "strength", tuned, sky.rate);
  ASSERT_FALSE(pulse.is_null());
  EXPECT_NEAR(pulse.at("detection_freq"), tuned + sky.pulses, 2 / block_of(pulse));
  EXPECT_NEAR(pulse.at("period"), sky.period, 0.01 * sky.period);
}

TEST_P(RecordingToReport, SignalsComeBackAndNoiseGivesFew) {
  // The whole chirp range takes five times as long, so only one format has it.
  const Arguments more = GetParam() == "sigmf" ? Arguments{} : Arguments{"--chirp-limit", "12"};
  const Json report = findings({}, GetParam(), more);
  expect_tone({}, report);
  expect_pulses({}, report);
  const Json quiet = findings({.empty = true}, GetParam(), more);
  // Each channel has one workunit, and a short one for the end that adds few false signals.
  constexpr std::size_t channels = 5;
  EXPECT_EQ(quiet.at("results").size(), 2 * channels);
  EXPECT_LE(quiet.at("signals").size(), 2 * channels);
}

INSTANTIATE_TEST_SUITE_P(, RecordingToReport,
                         testing::Values("sigmf", "wav", "rf64", "cu8", "cs8", "cs16", "cf32", "piped", "swapped"),
                         [](const auto& format) { return format.param; });

TEST_F(RecordingToReport, AToneAtTheEdgeBetweenTwoWorkunitsOfAWideBandIsFound) {
  const ChannelLayout layout = layout_for(1'024'000);
  const double edge = layout.offset(80) + layout.spacing() / 2;
  const Sky sky{.rate = 1'024'000, .seconds = 6.6, .tone = edge - 7 * 2.75, .drift = 7, .pulses = edge + 5000};
  const Json report = findings(sky, "cu8", {"--band", fmt::format("+{}:{}", edge - 1000, edge + 1000)});
  EXPECT_EQ(report.at("results").size(), 4U);
  expect_tone(sky, report);
  expect_pulses(sky, report);
}

}  // namespace
}  // namespace mb
