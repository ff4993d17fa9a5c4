#include "formats/workunit.hpp"

#include <fmt/core.h>
#include <gmock/gmock.h>

#include "formats/payload.hpp"
#include "formats/result.hpp"
#include "formats/samples.hpp"
#include "formats/text.hpp"
#include "synthesis/recipe.hpp"
#include "tests/support/text.hpp"

namespace mb {
namespace {

using test::replaced;
using test::with_value;
using testing::ElementsAre;
using testing::HasSubstr;
using testing::Not;
using Bytes = std::vector<std::uint8_t>;

/// With 16 bits, many lines of the payload end in a space.
std::string clean_text() {
  return make_workunit({.parameters = standard_parameters(8192, drifting_angle_range), .bits_per_sample = 16});
}

std::string refusal_of(const std::string& text) {
  return test::refusal_of([&] { parse_workunit(text); });
}

std::string each_line(std::string_view text, const std::function<std::string(std::string_view)>& change) {
  std::string result;
  for (const std::string_view line : split_at(text, '\n')) result += change(line) + '\n';
  return result;
}

std::string without_trailing_spaces(std::string_view text) {
  return each_line(text,
                   [](std::string_view line) { return std::string(line.substr(0, line.find_last_not_of(' ') + 1)); });
}

std::size_t payload_start(const std::string& text) { return text.find('\n', text.find("<data ")) + 1; }

std::string element_in(const std::string& text, const std::string& name) {
  const std::size_t start = text.find("<" + name + (name == "data" ? " " : ">"));
  return text.substr(start, text.find("</" + name + ">") + name.size() + 3 - start);
}

TEST(Payload, FourCharactersAreThreeBytesLowFirst) {
  EXPECT_THAT(decode_payload("\n!\"#$\n", 6, 3), ElementsAre(0x81, 0x30, 0x10));
  EXPECT_EQ(encode_payload(Bytes{0x81, 0x30, 0x10}), "\n!\"#$\n");
}

TEST(Payload, UpToTwoMissingBytesAreThoseOfTheEndTag) {
  EXPECT_THAT(decode_payload("\n    \n", 6, 4), ElementsAre(0, 0, 0, 0xDC));
  EXPECT_THAT(decode_payload("\n    \n", 6, 5), ElementsAre(0, 0, 0, 0xDC, 0x43));
  EXPECT_THAT(test::refusal_of([] { decode_payload("\n    \n", 6, 6); }), HasSubstr("cut short"));
}

TEST(Payload, TrimmedSpacesComeBackAtEveryLengthAndInLinesOfNothingElse) {
  for (std::size_t size = 3; size < 300; size += 3) {
    Bytes bytes(size);
    bytes[0] = 1;
    const std::string text = encode_payload(bytes);
    std::string edited = without_trailing_spaces(text);
    edited.pop_back();
    EXPECT_EQ(decode_payload(edited, text.size(), size), bytes) << size;
  }
}

TEST(Samples, BytesAreSwappedAndTheRealPartIsTheHigher) {
  const Bytes bytes{0x00, 0b11'10'01'00};
  const auto first = [&](int bits, int count) {
    const std::vector<Sample> samples = unpack_samples(bytes, bits);
    return std::vector(samples.begin(), samples.begin() + count);
  };
  EXPECT_THAT(first(2, 4), ElementsAre(Sample(-1, -1), Sample(-1, 1), Sample(1, -1), Sample(1, 1)));
  EXPECT_THAT(first(4, 2), ElementsAre(Sample(-1, -3.335875F), Sample(3.335875F, 1)));
  EXPECT_THAT(first(8, 2), ElementsAre(Sample(6.5, -3.5), Sample(-7.5, -7.5)));
  EXPECT_THAT(first(16, 1), ElementsAre(Sample(-28, 0)));
}

TEST(Workunit, EveryDepthKeepsAsMuchOfTheSamplesAsItsBestQuantiserCan) {
  Recipe recipe{standard_parameters(1 << 16, 0)};
  const std::vector<Sample> exact = synthesise(recipe);
  for (const auto& [bits, efficiency] : {std::pair(2, 0.6366), {4, 0.8825}, {8, 0.9885}, {16, 0.9999}}) {
    recipe.bits_per_sample = bits;
    const Workunit workunit = parse_workunit(make_workunit(recipe));
    EXPECT_EQ(workunit.bits_per_sample, bits);
    double product = 0;
    double exact_power = 0;
    double power = 0;
    for (std::size_t i = 0; i < exact.size(); ++i) {
      product += (workunit.samples[i] * std::conj(exact[i])).real();
      exact_power += std::norm(exact[i]);
      power += std::norm(workunit.samples[i]);
    }
    EXPECT_NEAR(product * product / exact_power / power, efficiency, 0.02 / bits) << bits;
  }
}

TEST(Workunit, EditedFilesGiveTheSameResultFile) {
  const std::string clean = clean_text();
  ASSERT_THAT(clean, HasSubstr(" \n"));
  const std::string length = clean.substr(clean.find("length=") + 7).substr(0, 5);
  const std::string data = element_in(clean, "data");
  const std::string header = element_in(clean, "workunit_header");
  const std::vector<std::pair<const char*, std::string>> variants{
      {"CR LF", replaced(clean, "\n", "\r\n")},
      {"CR", replaced(clean, "\n", "\r")},
      {"byte-order mark", "\xEF\xBB\xBF" + clean},
      {"declaration", "<?xml version=\"1.0\"?>\n<!DOCTYPE workunit>\n" + clean},
      {"quoted", replaced(clean, "length=" + length, "length = '" + length + "'")},
      {"unquoted", replaced(clean, "\"x-setiathome\"", "x-setiathome")},
      {"no attributes", replaced(clean, " length=" + length + " encoding=\"x-setiathome\"", "")},
      {"trimmed", without_trailing_spaces(clean)},
      {"trimmed, CR LF", replaced(without_trailing_spaces(clean), "\n", "\r\n")},
      {"spaces added", replaced(clean, "\n", "  \n")},
      {"indented", each_line(clean, [](std::string_view line) { return fmt::format("\t {}", line); })},
      {"one line", replaced(clean, "\n", "")},
      {"data first", "<workunit>" + data + header + "</workunit>"},
      {"no end tag", replaced(clean, "</workunit>", "")},
      {"remarks", replaced(clean, "</spike_thresh>", "</spike_thresh> # 1 < 2 & x<y\n<!-- <data> <spike_thresh>1 -->")},
      {"signals in the header", replaced(clean, "<group_info>", "<group_info><spike><x/></spike><best_pulse/>")},
  };
  const Workunit expected = parse_workunit(clean);
  for (const auto& [name, text] : variants) {
    SCOPED_TRACE(name);
    const Workunit workunit = parse_workunit(text);
    EXPECT_TRUE(workunit.samples == expected.samples);
    EXPECT_EQ(workunit.fingerprint, expected.fingerprint);
    EXPECT_EQ(workunit.header, expected.header);
  }
}

TEST(Workunit, OrderUnknownElementsAndSpellingOfNumbersDoNotCount) {
  const std::string clean = clean_text();
  const std::string subband = element_in(clean, "subband_desc");
  for (const std::string& text :
       {replaced(replaced(clean, subband, ""), "<group_info>", subband + "<group_info>"),
        replaced(clean, "<nsamples>", "<later a=1 b='2'><nsamples>7</nsamples><data/></later><nsamples>"),
        with_value(clean, "nsamples", "\n +8.192e3 # samples\n")}) {
    EXPECT_EQ(parse_workunit(text).fingerprint, parse_workunit(clean).fingerprint);
  }
}

TEST(Workunit, TheFingerprintFollowsParametersAndSamples) {
  std::string text = clean_text();
  const std::uint64_t original = parse_workunit(text).fingerprint;
  EXPECT_NE(parse_workunit(with_value(text, "chirp_limit", "7.500000001")).fingerprint, original);
  text[payload_start(text) + 100] ^= 1;
  EXPECT_NE(parse_workunit(text).fingerprint, original);
}

TEST(Workunit, DamageIsRefusedByName) {
  const std::string clean = clean_text();
  const std::size_t line = payload_start(clean) + 65 * 10;
  const auto edited = [&](std::size_t at, std::size_t count, const std::string& to) {
    return std::string(clean).replace(at, count, to);
  };
  std::string deep;
  for (int i = 0; i < 100'000; ++i) deep += "<a>";
  const std::vector<std::pair<std::string, const char*>> cases{
      {"", "empty"},
      {"some text", "no workunit file"},
      {"<html><body>404</body></html>", "no workunit file"},
      {std::string("\xFF\xFE<\0w\0", 6), "UTF-16"},
      {"<workunit></workunit>", "no <workunit_header>"},
      {replaced(clean, element_in(clean, "data"), ""), "no <data>"},
      {replaced(clean, "</workunit>", element_in(clean, "data")), "second <data>"},
      {edited(line, 65, ""), "lost lines"},
      {without_trailing_spaces(edited(line, 65, "")), "lost lines"},
      {replaced(edited(line, 65, ""), "\n", "\r\n"), "lost lines"},
      {edited(line, 0, clean.substr(line, 65)), "gained lines"},
      {edited(line + 5, 1, ""), "line 11 has 63 characters"},
      {edited(line + 5, 0, "AAA"), "more than 64 characters"},
      {edited(line + 5, 1, "x"), "line 11 holds the character 0x78"},
      {with_value(clean, "nsamples", "16384"), "<nsamples> needs 32768"},
      {replaced(clean, "length=", "length=-"), "length of <data>"},
      {replaced(clean, "x-setiathome", "base64"), "encoding"},
      {with_value(clean, "data_type", "ascii"), "<data_type>"},
      {replaced(clean, "</pulse_min>", "</pulse_mix>"), "\"pulse_min\" is closed by"},
      {replaced(clean, "<pulse_min>", "<pulse_min>9</pulse_min><pulse_min>"), "<pulse_min> is given twice"},
      {replaced(clean, "<group_info>", deep), "nested"},
      {replaced(clean, "<group_info>", std::string(5 << 20, ' ')), "longer than the limit"},
  };
  for (const auto& [text, cause] : cases) EXPECT_THAT(refusal_of(text), HasSubstr(cause));
}

TEST(Workunit, IsRefusedWhereverItIsCutOff) {
  const std::string clean = clean_text();
  for (std::size_t size = 10; size < clean.find("</data>") + 7; size += size < payload_start(clean) ? 1 : 97) {
    const std::string refusal = refusal_of(clean.substr(0, size));
    ASSERT_THAT(refusal, HasSubstr("cut off")) << size;
    ASSERT_THAT(refusal, Not(HasSubstr("\n")));
  }
}

TEST(Workunit, ItsTextStaysText) {
  Recipe recipe{standard_parameters(4096, 0)};
  recipe.name = "</name><spike>&\"\x1b[2J\n=1";
  const Workunit workunit = parse_workunit(make_workunit(recipe));
  EXPECT_EQ(workunit.name, "</name><spike>&\" [2J =1");
  const std::string text = format_result(workunit.header, {});
  EXPECT_THAT(text, Not(HasSubstr("<spike>")));
  EXPECT_EQ(parse_result(text).name, workunit.name);
}

TEST(HeaderLimits, EveryNumberIsCheckedAndItsElementNamed) {
  const std::string clean = clean_text();
  const std::string header = element_in(clean, "workunit_header");
  int checked = 0;
  for (const std::string_view line : split_at(header, '\n')) {
    if (line.find("</") == std::string::npos || trimmed(line).starts_with("</")) continue;
    const std::string name(trimmed(line).substr(1, trimmed(line).find('>') - 1));
    const bool ignored = name.starts_with("start_") || name.starts_with("end_") || name == "samples_per_wu" ||
                         name == "triplet_pot_length";
    if (ignored || name == "name") continue;
    for (const char* value : {"nan", "inf", "-1000", "1e300", "1e999", "99999999999999", "1,5", "12 monkeys"}) {
      EXPECT_THAT(refusal_of(with_value(clean, name, value)), HasSubstr("<" + name + ">")) << value;
    }
    ++checked;
  }
  EXPECT_EQ(checked, 50);
}

TEST(HeaderLimits, ValuesThatWouldBreakTheSearchAreRefused) {
  const std::string clean = clean_text();
  for (const char* name : {"nsamples",
                           "sample_rate",
                           "center",
                           "base",
                           "center_freq",
                           "ifft_len",
                           "beam_width",
                           "time_recorded_jd",
                           "spike_thresh",
                           "autocorr_thresh",
                           "pulse_thresh",
                           "triplet_thresh",
                           "gauss_pot_length",
                           "pulse_min",
                           "pulse_max",
                           "pulse_beams",
                           "triplet_min",
                           "chirp_resolution",
                           "analysis_fft_lengths",
                           "bsmooth_chunk_size",
                           "bsmooth_boxcar_length",
                           "max_signals"}) {
    EXPECT_THAT(refusal_of(with_value(clean, name, "0")), HasSubstr(fmt::format("<{}> is 0 or missing", name)));
  }
  for (const auto& [name, value] : {std::pair("nsamples", "8191"),
                                    {"nsamples", "2048"},
                                    {"nsamples", "67108864"},
                                    {"pulse_min", "16.5"},
                                    {"wu_bits_per_sample", "3"},
                                    {"analysis_fft_lengths", "16384"},
                                    {"analysis_fft_lengths", "9"},
                                    {"autocorr_fftlen", "1000"},
                                    {"bsmooth_boxcar_length", "8193"},
                                    {"pot_overlap_factor", "1"},
                                    {"chirp_resolution", "1e-12"},
                                    {"max_signals", "1000000"},
                                    {"coords", ""},
                                    {"chirps", ""}}) {
    EXPECT_THAT(refusal_of(with_value(clean, name, value)), HasSubstr(fmt::format("<{}>", name))) << value;
  }
  EXPECT_THAT(refusal_of(with_value(clean, "coords", element_in(clean, "coordinate_t"))),
              HasSubstr("1 <coordinate_t>"));
  EXPECT_THAT(refusal_of(with_value(with_value(clean, "chirp_resolution", "0.001"), "chirp_limit", "1e6")),
              HasSubstr("too fine"));
  EXPECT_THAT(refusal_of(with_value(clean, "pulse_beams", "0.5")), HasSubstr("hardly advance"));
  EXPECT_THAT(refusal_of(with_value(with_value(clean, "pot_min_slew", "0"), "true_angle_range", "0")),
              HasSubstr("<pot_min_slew>"));
}

}  // namespace
}  // namespace mb
