#include "recordings/splitter.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <bit>
#include <cmath>
#include <limits>
#include <map>

#include "formats/files.hpp"
#include "formats/text.hpp"
#include "formats/workunit.hpp"
#include "recordings/channel_store.hpp"
#include "recordings/quantities.hpp"
#include "science/check_parameters.hpp"
#include "synthesis/standard.hpp"

namespace mb {
namespace {

constexpr int bits_per_sample = 8;
/// The share of the time that goes into writing workunits rather than filtering, for the progress bar.
constexpr double writing_share = 0.5;

struct Channels {
  int first = 0;
  int count = 0;
};

Channels channels_in(const ChannelLayout& layout, double tuned, const std::optional<Band>& band) {
  Channels channels;
  for (int channel = 0; channel < layout.count; ++channel) {
    const double middle = layout.offset(channel) + (band && band->relative ? 0 : tuned);
    if (band && (middle + layout.spacing() / 2 <= band->low || middle - layout.spacing() / 2 >= band->high)) continue;
    if (channels.count++ == 0) channels.first = channel;
  }
  if (channels.count > 0 && tuned + layout.offset(channels.first) < 1) {
    throw InputError(fmt::format(
        "tuned to {} Hz, the band reaches below 0 Hz; give the frequency as in --freq 1420.405MHz, or pick a --band",
        tuned));
  }
  return channels;
}

class Splitter {
 public:
  Splitter(const Recording& recording, const SplitSettings& settings, const OnSplitProgress& on_progress)
      : recording_(recording),
        settings_(settings),
        on_progress_(on_progress),
        layout_(layout_for(recording.rate)),
        bank_(layout_),
        summary_{layout_} {}

  SplitSummary run() {
    const std::vector<Stretch>& stretches = recording_.stretches;
    check_band();
    std::filesystem::create_directories(settings_.folder);
    read_until(stretches.front().first_sample, [](std::span<const Sample>) {});
    for (std::size_t i = 0; i < stretches.size(); ++i) {
      split_stretch(stretches[i], i + 1 < stretches.size() ? stretches[i + 1].first_sample
                                                           : std::numeric_limits<std::uint64_t>::max());
    }
    summary_.seconds_read = position_ / recording_.rate;
    if (summary_.workunits > 0) return summary_;
    if (summary_.silent > 0) throw InputError("the recording is silent: all of its samples are the same");
    throw InputError(fmt::format(
        "the recording is too short: it has {:.3g} s, and a workunit needs {:.3g} s without a retune or a gap",
        summary_.seconds_read, min_samples / layout_.channel_rate() + 2 * bank_.delay()));
  }

 private:
  void check_band() const {
    int channels = 0;
    for (const Stretch& stretch : recording_.stretches)
      channels = std::max(channels, channels_in(layout_, stretch.frequency, settings_.band).count);
    const double tuned = recording_.stretches.front().frequency;
    if (channels == 0) {
      throw InputError(fmt::format("--band lies outside the recording, which covers {:.6f} to {:.6f} MHz",
                                   (tuned - recording_.rate / 2) / 1e6, (tuned + recording_.rate / 2) / 1e6));
    }
  }

  template <class Use>
  void read_until(std::uint64_t end, Use use) {
    while (position_ < end && !ended_) {
      std::span<Sample> samples = std::span(buffer_).first(std::min<std::uint64_t>(buffer_.size(), end - position_));
      const std::size_t count = recording_.read(samples);
      ended_ = count < samples.size();
      samples = samples.first(count);
      if (position_ == 0 && count > 0) first_sample_ = samples[0];
      varies_ = varies_ || std::ranges::any_of(samples, [&](Sample sample) { return sample != first_sample_; });
      if (settings_.swap_iq) {
        for (Sample& sample : samples) sample = {sample.imag(), sample.real()};
      }
      position_ += count;
      use(samples);
      report_progress(0);
    }
  }

  void split_stretch(const Stretch& stretch, std::uint64_t end) {
    const Channels channels = channels_in(layout_, stretch.frequency, settings_.band);
    if (channels.count == 0) return read_until(end, [](std::span<const Sample>) {});
    ChannelStore store(settings_.folder, channels.count, standard_samples);
    const FilterBank::OnFrame on_frame = [&](std::span<const Sample> frame) {
      store.add(frame.subspan(channels.first, channels.count));
      if (store.frames() % standard_samples == 0)
        write_workunits(stretch, channels, store, store.frames(), standard_samples);
    };
    bank_.restart();
    read_until(end, [&](std::span<const Sample> samples) { bank_.push(samples, on_frame); });

    const std::uint64_t frames = store.frames();
    const std::uint64_t size = std::min<std::uint64_t>(std::bit_floor(frames), standard_samples);
    if (size < min_samples) {
      summary_.seconds_left_out += frames / layout_.channel_rate();
      return;
    }
    if (size < standard_samples) write_workunits(stretch, channels, store, size, size);
    if (frames % size == 0) return;
    // The last ones end where the stretch ends, and overlap the ones before.
    const int last_size = std::max<int>(std::bit_ceil(frames % size), min_samples);
    write_workunits(stretch, channels, store, frames, last_size, static_cast<double>(last_size) / size);
  }

  /// One for each channel, of the `size` frames before `end`, with that share of the usual false signals.
  void write_workunits(const Stretch& stretch, Channels channels, const ChannelStore& store, std::uint64_t end,
                       int size, double false_share = 1) {
    const auto [known, is_new] = parameters_.try_emplace({size, false_share});
    Parameters& parameters = known->second;
    if (is_new) parameters = observation_parameters(settings_.observation, size, layout_.channel_rate(), false_share);
    const double start = stretch.start + bank_.delay() + (end - size) / layout_.channel_rate();
    const std::string prefix = fmt::format("{}_{}_{}", settings_.name, format_compact_time(start), ++batches_);
    std::vector<Sample> samples(size);
    for (int i = 0; i < channels.count; ++i) {
      store.read(i, end - size, samples);
      if (!varies_ || std::ranges::all_of(samples, [&](Sample sample) { return sample == samples[0]; })) {
        ++summary_.silent;
        continue;
      }
      if (channels.first + i == layout_.middle()) remove_offset(samples);
      // The search's transform has the plus sign, which would mirror frequencies and drifts.
      for (Sample& sample : samples) sample = std::conj(sample);
      const double frequency = stretch.frequency + layout_.offset(channels.first + i);
      place_workunit(parameters, settings_.observation, frequency, start, recording_.stretches.front().start);
      const std::string name = fmt::format("{}_{:.0f}Hz", prefix, frequency);
      replace_file(settings_.folder / (name + ".wu"), format_workunit(name, parameters, samples, bits_per_sample));
      ++summary_.workunits;
      report_progress((i + 1.0) / channels.count);
    }
    written_ = position_;
  }

  /// A receiver's DC offset would be found as a strong tone at the tuned frequency.
  static void remove_offset(std::span<Sample> samples) {
    std::complex<double> sum = 0;
    for (const Sample sample : samples) sum += sample;
    const Sample mean(sum / static_cast<double>(samples.size()));
    for (Sample& sample : samples) sample -= mean;
  }

  void report_progress(double part_written) const {
    on_progress_(written_ + (position_ - written_) * (1 - writing_share + writing_share * part_written),
                 summary_.workunits);
  }

  const Recording& recording_;
  const SplitSettings& settings_;
  const OnSplitProgress& on_progress_;
  ChannelLayout layout_;
  FilterBank bank_;
  SplitSummary summary_;
  std::map<std::pair<int, double>, Parameters> parameters_;  ///< by size and share of false signals
  std::vector<Sample> buffer_ = std::vector<Sample>(1 << 16);
  std::uint64_t position_ = 0;  ///< samples read
  std::uint64_t written_ = 0;   ///< of those, in workunits
  int batches_ = 0;
  bool ended_ = false;
  Sample first_sample_;
  bool varies_ = false;
};

}  // namespace

Band parse_band(std::string_view text) {
  text = trimmed(text);
  std::size_t separator = text.find(':');
  if (separator == std::string_view::npos) separator = text.find('-', 1);
  if (separator == std::string_view::npos) {
    throw InputError(
        fmt::format("--band is {}, but must be LOW:HIGH, such as 1420.3M:1420.5M or -100k:100k", excerpt(text)));
  }
  const std::string_view low = text.substr(0, separator);
  const std::string_view high = text.substr(separator + 1);
  Band band{parse_hertz("--band", low), parse_hertz("--band", high), low.starts_with('-') || low.starts_with('+')};
  // In "1420.3:1420.5MHz" the unit is meant for both.
  const std::size_t unit = high.find_first_of("kKmMgG");
  if (unit != std::string_view::npos && parse_number<double>(trimmed(low))) {
    const double with_unit = parse_hertz("--band", fmt::format("{}{}", low, high.substr(unit)));
    if (std::abs(with_unit) < 1000 * std::abs(band.high) && with_unit < band.high) band.low = with_unit;
  }
  if (band.low >= band.high)
    throw InputError(fmt::format("--band is {}, but its lower end must come first", excerpt(text)));
  return band;
}

SplitSummary split_recording(const Recording& recording, const SplitSettings& settings,
                             const OnSplitProgress& on_progress) {
  check_observation(settings.observation);
  return Splitter(recording, settings, on_progress).run();
}

}  // namespace mb
