#include <fmt/core.h>

#include <CLI/CLI.hpp>

#include "formats/progress_bar.hpp"
#include "formats/text.hpp"
#include "recordings/quantities.hpp"
#include "recordings/splitter.hpp"
#include "tool/commands.hpp"

namespace mb {
namespace {

struct SplitOptions {
  std::string path;
  std::string folder;
  RecordingHints hints;
  SplitSettings settings;
};

/// Leaves room in a file name for the time, the frequency and a result's extension.
std::string name_for(const std::filesystem::path& path) {
  constexpr std::size_t longest = 120;
  if (path == "-" || std::filesystem::is_other(path)) return "recording";
  return printable(shortened(path.stem().string(), longest));
}

void run_split(SplitOptions options) {
  const Recording recording = open_recording(options.path, options.hints);
  options.settings.folder = options.folder;
  options.settings.name = name_for(options.path);

  ProgressBar bar("splitting");
  const SplitSummary summary = split_recording(recording, options.settings, [&](double samples, int workunits) {
    if (recording.length) return bar.update(samples / *recording.length);
    bar.update(fmt::format("{:.0f} s of the recording, {} workunits", samples / recording.rate, workunits));
  });
  bar.clear();

  const Stretch& first = recording.stretches.front();
  fmt::print("Read {:.1f} s at {:g} MS/s, tuned to {:.6f} MHz, from {}.\n", summary.seconds_read, recording.rate / 1e6,
             first.frequency / 1e6, format_compact_time(first.start));
  if (recording.stretches.size() > 1) fmt::print("Retunes or gaps: {}.\n", recording.stretches.size() - 1);
  fmt::print("Wrote {} workunits of {:.0f} Hz each into {}.\n", summary.workunits, summary.layout.channel_rate(),
             options.folder);
  if (summary.silent > 0) fmt::print("Left out {} workunits that are silent.\n", summary.silent);
  if (summary.seconds_left_out > 0)
    fmt::print("Left out {:.3g} s in pieces that retunes or gaps cut too short for a workunit.\n",
               summary.seconds_left_out);
}

/// An option whose text `parse` turns into the value.
template <class Value, class Parse>
void add_parsed(CLI::App& command, const std::string& name, const char* type, Value& value, Parse parse,
                const char* help) {
  const auto set = [&value, name, parse](const std::string& text) { value = parse(name, text); };
  command.add_option_function<std::string>(name, set, help)->type_name(type);
}

}  // namespace

void add_split_command(CLI::App& tool) {
  const auto options = std::make_shared<SplitOptions>();
  RecordingHints& hints = options->hints;
  Observation& observation = options->settings.observation;
  CLI::App& command = *tool.add_subcommand("split", "Cut an IQ recording into workunits of about 10 kHz");
  command.add_option("RECORDING", options->path, "SigMF, WAV, RF64 or headerless samples; - for the standard input")
      ->required();
  command.add_option("-o,--out", options->folder, "The folder for the workunits")->required();
  command.add_option("--format", hints.format,
                     "cu8 (rtl_sdr), cs8 (HackRF), cs16, cf32 (GNU Radio, Gqrx), wav or sigmf");
  add_parsed(command, "--rate", "HZ", hints.rate, parse_hertz, "Samples a second, such as 2.4M");
  add_parsed(command, "--freq", "HZ", hints.frequency, parse_hertz, "The tuned frequency, such as 1420.405MHz");
  add_parsed(command, "--start", "TIME", hints.start, parse_time,
             "Of the first sample, such as 2024-01-31T21:05:00Z, or now");
  command.add_flag("--swap-iq", options->settings.swap_iq, "Q comes before I, or a converter mirrors the spectrum");
  add_parsed(
      command, "--band", "LOW:HIGH", options->settings.band, [](auto, auto text) { return parse_band(text); },
      "Only this part, such as 1420.3M:1420.5M, or -100k:100k from the tuned frequency");
  command.add_option("--beam", observation.beam, "The beam's width at half power, degrees")->capture_default_str();
  add_parsed(command, "--ra", "HOURS", observation.ra, parse_sexagesimal,
             "Right ascension at the start, such as 5.5 or 05:30:00 (default 0)");
  add_parsed(command, "--dec", "DEGREES", observation.dec, parse_sexagesimal, "Declination (default 0)");
  command.add_option("--drift", observation.drift,
                     "The beam's speed across the sky, degrees a second; 0 if it tracks (default: a fixed dish's)");
  command.add_option("--chirp-limit", observation.chirp_limit,
                     "The fastest frequency drift to search, Hz/s (default 100, and 30 at the two longest FFTs)");
  command.add_option("--max-signals", observation.max_signals, "The count at which a workunit's search overflows")
      ->capture_default_str();
  command.callback([options] { run_split(*options); });
}

}  // namespace mb
