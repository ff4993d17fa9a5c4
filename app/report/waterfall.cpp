#include "report/waterfall.hpp"

#include <algorithm>
#include <cmath>
#include <numeric>

#include "formats/progress_bar.hpp"
#include "formats/workunit.hpp"
#include "science/geometry.hpp"
#include "science/smoothing.hpp"
#include "science/spectra.hpp"

namespace mb {
namespace {

constexpr int most_rows = 41;

/// The spectra to show, and how they are gathered into columns.
struct View {
  int first = 0;
  int spectra = 0;
  int columns = 0;
  double cycle = 0;    ///< the spectra after which the columns start again
  bool peaks = false;  ///< a column holds its highest power, since a mean would drown a single burst
};

View view_of(const Parameters& parameters, const Signal& signal, double middle) {
  const int count = parameters.nsamples / signal.fft_len;
  const double period = signal.period * parameters.sample_rate / signal.fft_len;
  const auto around = [&](double wanted, int most_columns) {
    const int spectra = round_half_up(std::min<double>(count, wanted));
    return View{.first = std::clamp(round_half_up(middle - spectra / 2.0), 0, count - spectra),
                .spectra = spectra,
                .columns = std::min(spectra, most_columns),
                .cycle = static_cast<double>(spectra),
                .peaks = signal.kind == Kind::triplet};
  };
  if (signal.kind == Kind::triplet) return around(std::max(32.0, 3 * period), 96);
  if (signal.kind != Kind::pulse) return around(signal.kind == Kind::gaussian ? count : 64, 64);
  View view = around(std::max(1, windows_of(parameters, signal.fft_len).length), 96);
  if (period >= 2 && period < view.spectra) {
    view.cycle = period;
    view.columns = static_cast<int>(std::min(period, 96.0));
  }
  return view;
}

void add_row(std::vector<float>& cells, const View& view, std::span<const float> powers) {
  std::vector<float> levels(view.columns);
  std::vector<int> counts(view.columns);
  for (int i = 0; i < view.spectra; ++i) {
    const int column = static_cast<int>((i + 0.5) * view.columns / view.cycle) % view.columns;
    float& level = levels[column];
    level = view.peaks ? std::max(level, powers[i]) : level + (powers[i] - level) / ++counts[column];
  }
  cells.insert(cells.end(), levels.begin(), levels.end());
}

// Unlike the mean of all cells, the median row's is not raised by a strong signal.
float noise_of(const Waterfall& waterfall) {
  std::vector<float> means;
  for (auto row = waterfall.power.begin(); row != waterfall.power.end(); row += waterfall.columns) {
    means.push_back(std::accumulate(row, row + waterfall.columns, 0.0F) / waterfall.columns);
  }
  std::ranges::sort(means);
  return means[means.size() / 2];
}

std::optional<Workunit> smoothed_workunit(const ResultFile& result, std::span<const std::filesystem::path> folders) {
  for (const std::filesystem::path& path : workunit_candidates(result, folders)) {
    try {
      Workunit workunit = read_workunit(path);
      const Parameters& p = workunit.parameters;
      if (workunit.name != result.name || std::abs(p.base - result.parameters.base) > 1 ||
          std::abs(p.time_recorded_jd - result.parameters.time_recorded_jd) > 1e-6) {
        continue;
      }
      smooth_baseline(workunit.samples, p.bsmooth_chunk_size, p.bsmooth_boxcar_length);
      return workunit;
    } catch (const InputError&) {
      continue;  // it only had a likely name
    }
  }
  return std::nullopt;
}

}  // namespace

std::optional<Waterfall> make_waterfall(const Parameters& parameters, std::span<const Sample> smoothed,
                                        const Signal& signal) {
  const int length = signal.fft_len;
  const std::vector<int> lengths = fft_lengths(parameters);
  if (std::ranges::find(lengths, length) == lengths.end()) return std::nullopt;
  const int count = parameters.nsamples / length;
  const double block = length / parameters.sample_rate;
  const double middle = seconds_into(parameters, signal) / block;
  const double signed_bin = (signal.freq - parameters.base) * block;
  if (!(middle > -8 && middle < count + 8 && std::abs(signed_bin) <= length && std::abs(signal.chirp_rate) < 1e9)) {
    return std::nullopt;
  }

  const View view = view_of(parameters, signal, middle);
  Waterfall waterfall{.columns = view.columns,
                      .rows = std::min(most_rows, length - 1),
                      .start_seconds = view.first * block,
                      .end_seconds = (view.first + view.spectra) * block,
                      .bin_hz = 1 / block,
                      .folded = view.cycle < view.spectra};

  Spectra spectra(smoothed, parameters.sample_rate);
  spectra.select(signal.chirp_rate, length);
  for (int row = 0; row < waterfall.rows; ++row) {
    const int bin = (round_half_up(signed_bin) + row - waterfall.rows / 2 + 2 * length) % length;
    add_row(waterfall.power, view, spectra.bin_over_time(bin, view.first, view.spectra));
  }
  const float noise = noise_of(waterfall);
  if (!(noise > 0)) return std::nullopt;
  for (float& power : waterfall.power) power /= noise;
  return waterfall;
}

std::vector<std::optional<Waterfall>> make_waterfalls(std::span<const Group> groups, int count,
                                                      std::span<const std::filesystem::path> workunit_folders) {
  std::vector<std::optional<Waterfall>> waterfalls(groups.size());
  ProgressBar progress("Drawing waterfalls");
  const ResultFile* opened = nullptr;
  std::optional<Workunit> workunit;
  int made = 0;
  for (std::size_t i = 0; i < groups.size() && made < count; ++i) {
    const Detection& detection = groups[i].strongest();
    if (detection.signal->kind == Kind::autocorr) continue;
    progress.update(static_cast<double>(made) / count);
    if (detection.result != opened) workunit = smoothed_workunit(*detection.result, workunit_folders);
    opened = detection.result;
    if (workunit) waterfalls[i] = make_waterfall(workunit->parameters, workunit->samples, *detection.signal);
    if (waterfalls[i]) ++made;
  }
  return waterfalls;
}

}  // namespace mb
