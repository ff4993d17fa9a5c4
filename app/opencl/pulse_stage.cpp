#include "opencl/pulse_stage.hpp"

#include <fmt/core.h>

#include "opencl/margins.hpp"
#include "science/pulses.hpp"

namespace mb {
namespace {

constexpr int max_levels = 12;
/// Work-groups that a compute unit may hold at once.
constexpr double resident_groups = 4;

struct Limit {
  float lowest, slope;
};

/// By n - 3 and level. A limit is concave in the number of elements, so the line between its ends lies just below it.
std::vector<Limit> limits_of(const FoldLayout& layout, double pulse_thresh) {
  std::vector<Limit> limits(3 * max_levels);
  for (int n = 3; n <= 5; ++n) {
    for (int level = 0; level < layout.levels(); ++level) {
      const int fewest = std::max(layout.lowest_p(n) / (n - 1) >> level, 1);
      const int most = std::max(layout.highest_p(n) / (n - 1) >> level, fewest + 1);
      const float lowest = fold_limit(pulse_thresh, n << level, fewest);
      limits[(n - 3) * max_levels + level] = {lowest,
                                              (fold_limit(pulse_thresh, n << level, most) - lowest) / (most - fewest)};
    }
  }
  return limits;
}

/// The finest quantisation at which the biased half-words of kernels/fold_chains.cl stay in range.
float scale_of(const std::vector<Limit>& limits, int levels) {
  float widest = 0;
  for (int level = 0; level < levels; ++level) {
    const auto adds = static_cast<float>(5 << level);
    const float excess = limits[2 * max_levels + level].lowest - adds;
    // From five sigmas under its mean up to its need, a fold must fit into 15 bits, or noise would mark chains.
    widest = std::max(widest, excess + 5 * std::sqrt(adds));
    // So must twice a need less the next one, or a carry could hide a pulse.
    if (level + 1 < levels) widest = std::max(widest, 2.1F * excess);
  }
  return std::min(64.F, 32768 / widest);
}

ProgramRecipe recipe_of(const FoldClass& program, Precision precision) {
  return {ProgramKind::pulses,
          precision,
          {{"GROUP", program.group},
           {"TILE3", program.tiles[0]},
           {"TILE4", program.tiles[1]},
           {"TILE5", program.tiles[2]},
           {"TRIPS", program.trips},
           {"WINDOW_WORDS", program.window_words},
           {"WORK_WORDS", program.work_words},
           {"MARK_WORDS", program.mark_words},
           {"MAX_WIDTH", program.max_width}}};
}

}  // namespace

PulseStage::PulseStage(Workspace& workspace, int fft_length, const FoldShape& shape, Precision precision)
    : workspace_(workspace),
      fft_length_(fft_length),
      windows_(windows_of(workspace.subject.parameters, fft_length)),
      kernel_(workspace.gpu, recipe_of(shape.program, precision), "pulses", fft_length, shape.program.group) {
  const Parameters& parameters = workspace.subject.parameters;
  const double threshold = parameters.pulse_thresh;
  const FoldLayout layout{windows_.length};
  const std::vector<Limit> limits = limits_of(layout, threshold);
  limits_ = workspace.upload(limits);
  folds_ = {.levels = layout.levels(),
            .width = shape.width,
            .lanes = shape.lanes,
            .pitch = shape.pitch,
            .marks = shape.mark_words,
            .scale = scale_of(limits, layout.levels()),
            .margin = margins_of(precision).pulse_at(threshold),
            .triplet_threshold =
                searches_triplets(parameters, fft_length) ? static_cast<float>(parameters.triplet_thresh) : 0,
            .triplet_margin = margins_of(precision).triplet_at(parameters.triplet_thresh)};
  if (shape.program.window_words == 0) {
    quantiser_.emplace(workspace.gpu, recipe_of(shape.program, precision), "quantise_windows", fft_length,
                       shape.program.group);
  }
}

std::size_t PulseStage::quantised_bytes() const {
  return quantiser_ ? sizeof(cl_uint) * folds_.pitch * fft_length_ * windows_.count() : 0;
}

/// Each slice reads and quantises its columns again, so there are only as many as fill the device and keep the
/// smallest launch short.
int PulseStage::slices_for(std::size_t groups) const {
  const Gpu& gpu = workspace_.gpu;
  const int teams = static_cast<int>(kernel_.group_size()) / (folds_.width * folds_.lanes);
  const double most = std::clamp(windows_.length / 60 / teams, 1, 128);  // n = 5 has a block for every 60 elements
  const double ms_per_group = kernel_.pace().ms_per_work;
  if (ms_per_group == 0) return static_cast<int>(most);
  const double to_fill = static_cast<double>(gpu.info.compute_units) * gpu.tuning.pulse_groups_per_unit / groups;
  const double to_be_short = ms_per_group * gpu.info.compute_units * resident_groups / workspace_.pacer.launch_ms();
  return static_cast<int>(std::clamp(std::ceil(std::max(to_fill, to_be_short)), 1.0, most));
}

void PulseStage::run(const Batch& batch) {
  const Series series(workspace_, batch, fft_length_, windows_);
  const Scratch& scratch = batch.scratch;
  const std::size_t groups = divide_up(series.columns, folds_.width);
  folds_.slices = slices_for(groups);
  if (std::exchange(noted_slices_, folds_.slices) != folds_.slices) {
    workspace_.gpu.notes(
        verbosity::launch_shapes,
        fmt::format("Pulses at FFT length {}: windows of {}, work-groups of {} with {} columns, {} slices.",
                    fft_length_, windows_.length, kernel_.group_size(), folds_.width, folds_.slices));
  }
  if (quantiser_) {
    quantiser_->with(workspace_.jobs, scratch.powers, series, folds_, scratch.quantised);
    workspace_.pacer.run(batch.queue, *quantiser_, groups);
  }
  kernel_.with(workspace_.jobs, scratch.powers, series, folds_, limits_, scratch.quantised);
  // -period_iterations_num cuts the longest launches, which are those of the longest windows.
  const bool longest = 2 * windows_.length > workspace_.subject.parameters.pulse_max ||
                       fft_length_ == fft_lengths(workspace_.subject.parameters).front();
  workspace_.pacer.run(batch.queue, kernel_, groups * folds_.slices, 1.0 / folds_.slices,
                       longest ? workspace_.gpu.tuning.pulse_launches : 1);
  // Marked chains were confirmed from the powers. If those were wiped meanwhile, this distrusts their windows.
  if (quantiser_) workspace_.pacer.run(batch.queue, *quantiser_, groups);
}

}  // namespace mb
