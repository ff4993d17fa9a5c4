#include "recordings/recording.hpp"

#include <fmt/format.h>

#include <cmath>

#include "formats/files.hpp"
#include "formats/text.hpp"
#include "recordings/file_names.hpp"
#include "recordings/sample_stream.hpp"
#include "recordings/sigmf.hpp"
#include "recordings/wav.hpp"

namespace mb {
namespace {

constexpr double lowest_rate = 1e3;
constexpr double highest_rate = 2e8;
/// Seconds by which a capture's time may be off without counting as a gap.
constexpr double clock_jitter = 0.01;

std::string format_of(const std::filesystem::path& path, const NameFacts& name) {
  const std::string extension = lower_case(path.extension().string());
  if (extension.starts_with(".sigmf")) return "sigmf";
  if (extension == ".wav" || extension == ".rf64") return "wav";
  if (extension == ".cfile") return "cf32";
  if (!extension.empty() && find_encoding(extension.substr(1))) return extension.substr(1);
  if (!std::filesystem::exists(path) && std::filesystem::exists(path.string() + ".sigmf-meta")) return "sigmf";
  return name.format;
}

Source open_source(const std::filesystem::path& path, const std::string& format) {
  if (format == "sigmf") return open_sigmf(path);
  if (format == "wav") return open_wav(path);
  if (const std::optional<Encoding> encoding = find_encoding(format)) return open_samples(path, *encoding);
  if (!format.empty())
    throw InputError(fmt::format("--format is {}, but must be cu8, cs8, cs16, cf32, wav or sigmf", excerpt(format)));
  // A missing file is reported before missing options.
  if (path != "-" && !std::filesystem::exists(path))
    throw unreadable(path, std::make_error_code(std::errc::no_such_file_or_directory));
  return {};
}

/// Later captures move with the first, as when the user gives the sky frequency behind a converter.
std::vector<Stretch> stretches_of(const std::vector<Source::Capture>& captures, double rate, double frequency,
                                  double start) {
  const double frequency_shift = frequency - captures.front().frequency.value_or(frequency);
  const double time_shift = start - captures.front().start.value_or(start);
  std::vector<Stretch> stretches{{captures.front().first_sample, frequency, start}};
  for (const Source::Capture& capture : captures) {
    const Stretch& last = stretches.back();
    const double expected = last.start + (capture.first_sample - last.first_sample) / rate;
    const Stretch next{capture.first_sample, capture.frequency ? *capture.frequency + frequency_shift : last.frequency,
                       capture.start ? *capture.start + time_shift : expected};
    if (std::abs(next.frequency - last.frequency) > 1e-3 || std::abs(next.start - expected) > clock_jitter)
      stretches.push_back(next);
  }
  return stretches;
}

std::optional<double> first_known(std::initializer_list<std::optional<double>> values) {
  for (const std::optional<double>& value : values) {
    if (value) return value;
  }
  return std::nullopt;
}

}  // namespace

Recording open_recording(const std::filesystem::path& path, const RecordingHints& hints) {
  const NameFacts name = facts_in_name(path.filename());
  const std::string format = hints.format.empty() ? format_of(path, name) : lower_case(hints.format);
  Source source = open_source(path, format);
  const auto rate = first_known({hints.rate, source.rate, name.rate});
  const auto frequency = first_known({hints.frequency, source.captures.front().frequency, name.frequency});
  // A name says that its time is in UTC, which a WAV file's auxi chunk does not.
  const auto start = first_known(
      {hints.start, format == "wav" ? name.start : std::nullopt, source.captures.front().start, name.start});

  if (format.empty() || !rate || !frequency || !start) {
    std::vector<std::string_view> missing;
    if (format.empty()) missing.emplace_back("--format (cu8, cs8, cs16, cf32 or wav)");
    if (!rate) missing.emplace_back("--rate (such as 2.4M)");
    if (!frequency) missing.emplace_back("--freq (such as 1420.405MHz)");
    if (!start) missing.emplace_back("--start (in UTC, such as 2024-01-31T21:05:00Z, or now)");
    throw InputError(
        fmt::format("{}: the recording does not say enough; give {}", path.string(), fmt::join(missing, ", ")));
  }
  if (!(*rate >= lowest_rate && *rate <= highest_rate)) {
    throw InputError(
        fmt::format("the sample rate is {} Hz, but must be from 1k to 200M; give it as in --rate 2.4M", *rate));
  }
  return {std::move(source.read), source.length, *rate, stretches_of(source.captures, *rate, *frequency, *start)};
}

}  // namespace mb
