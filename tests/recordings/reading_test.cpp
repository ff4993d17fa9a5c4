#include <fmt/core.h>
#include <gmock/gmock.h>
#include <sys/stat.h>

#include <thread>

#include "formats/files.hpp"
#include "recordings/quantities.hpp"
#include "recordings/splitter.hpp"
#include "tests/recordings/recorder.hpp"
#include "tests/support/folders.hpp"
#include "tests/support/text.hpp"

namespace mb {
namespace {

using test::refusal_of;
using test::sample_start;
using testing::AllOf;
using testing::ElementsAre;
using testing::FieldsAre;
using testing::HasSubstr;
using testing::Not;

TEST(Quantities, FrequenciesAsPeopleTypeThem) {
  for (const char* text :
       {"2400000", "2.4e6", "2.4M", "2.4 MHz", "2.4mhz", "2400k", "2.4Msps", "2.4 MS/s", "0.0024G", " +2.4M "}) {
    EXPECT_DOUBLE_EQ(parse_hertz("--rate", text), 2.4e6) << text;
  }
  for (const char* text : {"", "M", "2,4M", "nan", "1e308G", "2.4 furlongs"}) {
    EXPECT_THAT(refusal_of([&] { parse_hertz("--rate", text); }), HasSubstr("--rate is")) << text;
  }
}

TEST(Quantities, Times) {
  for (const char* text :
       {"2024-01-31T21:05:00Z", "2024-01-31 21:05", "2024-01-31T21:05:00.000000000Z", "2024-01-31 21:05:00 UTC",
        "2024-01-31T22:05:00+01:00", "2024-01-31T17:35-0330", "2024-02-01T06:05:00+09"}) {
    EXPECT_EQ(parse_time("--start", text), sample_start) << text;
  }
  EXPECT_EQ(parse_time("--start", "2024-01-31T21:05:01.25Z"), sample_start + 1.25);
  for (const char* text : {"", "01/02/2024", "2024-01-31", "2023-02-29T00:00Z", "2024-01-31T25:00Z",
                           "2024-01-31 9:05 PM", "2024-01-31 21:05 CET"}) {
    EXPECT_THAT(refusal_of([&] { parse_time("--start", text); }), HasSubstr("--start is")) << text;
  }
}

TEST(Quantities, AnglesAndBands) {
  for (const char* text : {"5.5", "05:30:00", "+5h30m", "5 30"})
    EXPECT_EQ(parse_sexagesimal("--ra", text), 5.5) << text;
  EXPECT_EQ(parse_sexagesimal("--dec", "-00:30"), -0.5);
  for (const char* text : {"", "5:61", "5,5", "nan"})
    EXPECT_THAT(refusal_of([&] { parse_sexagesimal("--ra", text); }), HasSubstr("--ra is"));
  for (const char* text : {"1420M:1421M", "1420-1421MHz", "1420000000:1421M"})
    EXPECT_THAT(parse_band(text), FieldsAre(1420e6, 1421e6, false)) << text;
  EXPECT_THAT(parse_band("-100k:50k"), FieldsAre(-1e5, 5e4, true));
  EXPECT_THAT(refusal_of([] { parse_band("1421M:1420M"); }), HasSubstr("lower end"));
}

class Recordings : public testing::Test {
 protected:
  Recording open(const std::string& name, const std::string& content, const RecordingHints& hints = {}) const {
    replace_file(folder / name, content);
    return open_recording(folder / name, hints);
  }

  Recording open_sigmf(const std::string& global, const std::string& captures = one_capture,
                       const RecordingHints& hints = {}) const {
    if (!std::filesystem::exists(folder / "x.sigmf-data")) replace_file(folder / "x.sigmf-data", "");
    return open(
        "x.sigmf-meta",
        fmt::format(R"({{"global": {{"core:sample_rate": 48000, {}}}, "captures": [{}], "annotations": [{{}}]}})",
                    global, captures),
        hints);
  }

  /// Scale apart.
  void expect_samples(const Recording& recording) const {
    std::vector<Sample> read(samples.size() + 1);
    ASSERT_EQ(recording.read(read), samples.size());
    EXPECT_EQ(recording.length, samples.size());
    for (std::size_t i = 0; i < samples.size(); ++i)
      EXPECT_LT(std::abs(read[i] / read[0].real() * 4.0F - samples[i]), 0.05) << i;
  }

  static constexpr const char* one_capture =
      R"({"core:sample_start": 0, "core:frequency": 1420e6, "core:datetime": "2024-01-31T21:05:00Z"})";
  const std::vector<Sample> samples{{4, 0}, {-1, 2}, {0, -4}, {0.5, 3}};
  test::ScratchFolder folder;
};

TEST_F(Recordings, SigmfInEveryComplexDatatype) {
  for (const char* type : {"cu8", "ci8", "cu16_le", "cu16_be", "ci16_le", "ci16_be", "cu32_le", "cu32_be", "ci32_le",
                           "ci32_be", "cf32_le", "cf32_be", "cf64_le", "cf64_be"}) {
    SCOPED_TRACE(type);
    replace_file(folder / "x.sigmf-data", test::encoded(samples, type));
    expect_samples(open_sigmf(fmt::format(R"("core:datatype": "{}")", type)));
  }
  for (const char* name : {"x", "x.sigmf-data"}) {
    const Recording recording = open_recording(folder / name, {});
    EXPECT_EQ(recording.rate, 48000);
    EXPECT_THAT(recording.stretches, ElementsAre(FieldsAre(0, 1420e6, sample_start)));
  }
}

TEST_F(Recordings, SigmfWithAnotherProgramsDataFile) {
  replace_file(folder / "other.bin", "header!" + test::encoded(samples, "ci8") + "end");
  expect_samples(open_sigmf(R"("core:datatype": "ci8", "core:dataset": "other.bin", "core:trailing_bytes": 3)",
                            R"({"core:header_bytes": 7})", {"", {}, 1e9, 0}));
}

TEST_F(Recordings, OnlyARetuneOrAGapStartsAStretch) {
  const std::string captures = std::string(one_capture) + R"(,
      {"core:sample_start": 48000, "core:frequency": 1420e6, "core:datetime": "2024-01-31T21:05:01Z"},
      {"core:sample_start": 96000, "core:frequency": 1421e6},
      {"core:sample_start": 144000, "core:datetime": "2024-01-31T21:06:00Z"})";
  EXPECT_THAT(open_sigmf(R"("core:datatype": "ci8")", captures).stretches,
              ElementsAre(FieldsAre(0, 1420e6, sample_start), FieldsAre(96000, 1421e6, sample_start + 2),
                          FieldsAre(144000, 1421e6, sample_start + 60)));
  EXPECT_THAT(open_sigmf(R"("core:datatype": "ci8")", captures, {"", {}, 10e9, 100}).stretches,
              ElementsAre(FieldsAre(0, 10e9, 100), FieldsAre(96000, 10.001e9, 102), FieldsAre(144000, 10.001e9, 160)));
}

TEST_F(Recordings, WavAndRf64WithWhatTheirProgramsSayOfThem) {
  const auto expect = [&](const Recording& recording) {
    EXPECT_EQ(recording.rate, 48000);
    EXPECT_THAT(recording.stretches, ElementsAre(FieldsAre(0, 1420405000, sample_start)));
    expect_samples(recording);
  };
  expect(open("renamed.WAV", test::wav_file(samples, 48000, 1420405000)));
  expect(open("SDRSharp_20240131_210500Z_1420405000Hz_IQ.wav", test::rf64_file(samples, 48000)));
  expect(
      open("baseband_1420405000Hz_22-05-00_31-01-2024.wav", test::wav_file(samples, 48000), {.start = sample_start}));
  expect(open("gqrx_20240131_210500_1420405000_48000_fc.raw", test::encoded(samples, "cf32_le")));
}

TEST_F(Recordings, APipeIsDrainedWhileNobodyAsksForSamples) {
  const std::filesystem::path pipe = folder / "pipe";
  ASSERT_EQ(mkfifo(pipe.c_str(), 0600), 0);
  std::string bytes(3'000'001, '\0');
  for (std::size_t i = 0; i < bytes.size(); ++i) bytes[i] = static_cast<char>(i % 101);
  std::thread receiver([&] { File(pipe, File::Mode::write).write(bytes); });
  const Recording recording = open_recording(pipe, {"cs8", 48e3, 1e9, 0});
  receiver.join();

  std::vector<Sample> read(bytes.size());
  ASSERT_EQ(recording.read(read), bytes.size() / 2);
  for (std::size_t i = 0; i < bytes.size() / 2; ++i) ASSERT_EQ(read[i], Sample(bytes[2 * i], bytes[2 * i + 1]));
}

TEST_F(Recordings, WhatIsMissingIsAskedForByName) {
  EXPECT_THAT(refusal_of([&] { open("x.bin", "ab"); }),
              AllOf(HasSubstr("--format"), HasSubstr("--rate"), HasSubstr("--freq"), HasSubstr("--start")));
  EXPECT_THAT(refusal_of([&] {
                open("x.cu8", "ab", {"", 48e3, {}, 0});
              }),
              AllOf(HasSubstr("--freq"), Not(HasSubstr("--format")), Not(HasSubstr("--rate"))));
  EXPECT_THAT(refusal_of([&] { open("near_1420MHz.wav", test::wav_file(samples, 48000)); }),
              AllOf(HasSubstr("--freq"), Not(HasSubstr("--rate"))));
  EXPECT_THAT(refusal_of([&] { open_sigmf(R"("core:datatype": "ci8")", ""); }),
              AllOf(HasSubstr("--freq"), HasSubstr("--start")));
}

TEST_F(Recordings, WhatCannotBeReadIsRefusedByName) {
  EXPECT_THAT(refusal_of([&] { open_recording(folder / "none.bin", {}); }), HasSubstr("No such file"));
  EXPECT_THAT(refusal_of([&] { open("x.bin", "ab", {"cu7"}); }), HasSubstr("--format is \"cu7\""));
  EXPECT_THAT(refusal_of([&] { open("x.cu8", "ab", {"", 2.4, 1e9, 0}); }), HasSubstr("--rate 2.4M"));
  EXPECT_THAT(refusal_of([&] { open("x.wav", test::wav_file(samples, 48000, 0, 1)); }), HasSubstr("real-valued"));
  EXPECT_THAT(refusal_of([&] { open("x.wav", test::wav_file(samples, 48000, 0, 4)); }), HasSubstr("4 channels"));
  EXPECT_THAT(refusal_of([&] { open("x.wav", "not a sound at all"); }), HasSubstr("as WAV"));
  EXPECT_THAT(refusal_of([&] { open("x.sigmf", ""); }), HasSubstr("archive"));
  for (const auto& each : {std::pair(R"("core:datatype": "rf32_le")", "real-valued"),
                           {R"("core:datatype": "cf16_le")", "cf16_le"},
                           {R"("core:datatype": "ci8", "core:num_channels": 2)", "core:num_channels"},
                           {R"("core:datatype": 8)", "core:datatype"},
                           {R"("core:version": "1.0.0")", "core:datatype is missing"},
                           {"", "not valid JSON"}}) {
    EXPECT_THAT(refusal_of([&] { open_sigmf(each.first); }), HasSubstr(each.second));
  }
  for (const auto& each : {std::pair(R"({"core:sample_start": 5}, {"core:sample_start": 4})", "order"),
                           {R"({"core:sample_start": -1})", "core:sample_start"},
                           {R"({"core:frequency": "1420M"})", "core:frequency"},
                           {R"({"core:datetime": "yesterday"})", "core:datetime"}}) {
    EXPECT_THAT(refusal_of([&] { open_sigmf(R"("core:datatype": "ci8")", each.first); }), HasSubstr(each.second));
  }
}

}  // namespace
}  // namespace mb
