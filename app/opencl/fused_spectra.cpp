#include <fmt/core.h>

#include <algorithm>
#include <optional>

#include "opencl/spectra_stage.hpp"
#include "science/geometry.hpp"

namespace mb {
namespace {

constexpr std::size_t group = 128;
constexpr std::size_t wide_item = 32;  // values for each work-item, in all passes but the last

/// The build constants of kernels/samples.cl: the fastest found on an H100, within the device's limits.
struct Shape {
  Shape(std::size_t log_length, bool autocorr, const Capabilities& device) : log_f(log_length) {
    const std::size_t one_pass_group = std::max<std::size_t>(group, (std::size_t{1} << log_f) / wide_item);
    if (autocorr || log_f > 14 || one_pass_group > static_cast<std::size_t>(device.max_group_size)) {
      log_l1 = log_f < 14 ? log_f - 7 : std::clamp<std::size_t>(log_f - 9, 7, 10);
      if (autocorr) log_ld = log_f > 18 ? log_f - 10 : std::min<std::size_t>(log_f - log_l1, 8);
    } else {
      last_group = one_pass_group;
    }
    log_e = log_f < 8 ? 3 : log_f == 15 ? 4 : 5;
    // Eight bytes for each value, and some padding.
    const std::size_t values = log_l1 == 0 ? last_group << log_e : group * wide_item;
    while (values * 17 / 2 / parts > device.local_memory) parts *= 2;
  }

  std::size_t log_f;
  std::size_t log_l1 = 0;
  std::size_t log_ld = 0;
  std::size_t log_e = 5;
  std::size_t last_group = group;
  std::size_t parts = 1;
};

ProgramRecipe recipe_of(const Shape& shape, Precision precision, const Capabilities& device) {
  return {ProgramKind::fused_spectra,
          precision,
          {{"LOG_F", shape.log_f},
           {"LOG_L1", shape.log_l1},
           {"LOG_LD", shape.log_ld},
           {"LOG_E", shape.log_e},
           {"LAST_GROUP", shape.last_group},
           {"PARTS", shape.parts},
           {"HALF_BY", static_cast<std::size_t>(device.half)},
           {"NATIVE_TRIG", device.native_trig && precision != Precision::full}}};
}

class FusedSpectra : public SpectraStage {
 public:
  FusedSpectra(Workspace& workspace, int length, Precision precision, bool may_keep_powers)
      : workspace_(workspace),
        parameters_(workspace.subject.parameters),
        length_(length),
        samples_count_(workspace.subject.samples.size()),
        precision_(precision),
        may_keep_powers_(may_keep_powers),
        shape_(log2_of(length), searches_autocorrelations(parameters_, length), workspace.gpu.capabilities),
        recipe_(recipe_of(shape_, precision, workspace.gpu.capabilities)),
        arrange_(kernel("arrange", group)),
        last_pass_(kernel(shape_.log_l1 == 0 ? "spectra" : "rows", shape_.last_group)) {
    if (shape_.log_l1 != 0) columns_.emplace(kernel("columns", group));
    if (shape_.log_ld != 0) {
      lag_columns_.emplace(kernel("lag_columns", group));
      lag_peaks_.emplace(kernel("lag_peaks", group));
    }
    workspace.gpu.notes(
        verbosity::fft_setup,
        fmt::format("FFT length {}: fused, {} x {}, work-groups of {}, exchanges in {} part(s).", length,
                    1 << shape_.log_l1, length >> shape_.log_l1, shape_.last_group, shape_.parts));
  }

  Precision precision() const override { return precision_; }
  int first_pass_length() const override { return 1 << shape_.log_l1; }

  ScratchBytes scratch_bytes() const override {
    const std::size_t powers = 2 * samples_count_ * real_bytes();
    return {.between = columns_ ? 2 * powers : 0,
            .lags = lag_columns_ ? powers : 0,
            .lag_totals = lag_columns_ ? 2 * samples_count_ / length_ * sizeof(cl_uint2) : 0,
            .powers = may_keep_powers_ ? powers : 0};
  }

  void prepare() override {
    samples_ = workspace_.allocate_constant(samples_count_ * 2 * real_bytes());
    const std::size_t items = columns_ ? samples_count_ / wide_item : samples_count_ >> shape_.log_e;
    workspace_.pacer.run(
        0, arrange_.with(workspace_.data, workspace_.data_scale, workspace_.levels(length_).buffer, samples_),
        items / group);
  }

  void run(const Batch& batch, bool keeps_powers) override {
    Pacer& pacer = workspace_.pacer;
    const Scratch& scratch = batch.scratch;
    const cl::Buffer& jobs = workspace_.jobs;
    const cl::Buffer& levels = workspace_.levels(length_).buffer;
    const cl_uint log_n = workspace_.log_n;
    const cl_uint keeps = keeps_powers ? 1 : 0;
    const float threshold = spike_threshold(parameters_, length_);
    const std::size_t values = batch.jobs * (precision_ == Precision::half ? 1 : 2) * samples_count_;

    if (columns_) {
      columns_->with(jobs, batch.first_job, log_n, samples_, scratch.between);
      pacer.run(batch.queue, *columns_, values / wide_item / group);
      last_pass_.with(jobs, batch.first_job, log_n, scratch.between, levels, threshold, keeps, scratch.powers,
                      scratch.lags, scratch.lag_totals);
    } else {
      last_pass_.with(jobs, batch.first_job, log_n, samples_, levels, threshold, keeps, scratch.powers);
    }
    pacer.run(batch.queue, last_pass_, (values >> shape_.log_e) / shape_.last_group);

    if (lag_columns_ && lag_peaks_) {
      const auto spectra = static_cast<cl_uint>(values / length_);
      const std::size_t per_group = group * wide_item >> (shape_.log_f - shape_.log_ld);
      const std::size_t groups = divide_up(spectra, per_group) + (spectra << (shape_.log_ld - 1)) / per_group;
      pacer.run(batch.queue, lag_columns_->with(scratch.lags, spectra, scratch.lag_totals), groups);
      const auto totals = static_cast<cl_uint>(2 * samples_count_ / length_ * batch.jobs);
      lag_peaks_->with(jobs, batch.first_job, log_n, scratch.lag_totals, totals,
                       static_cast<float>(parameters_.autocorr_thresh));
      pacer.run(batch.queue, *lag_peaks_, divide_up(totals, group));
    }
  }

 private:
  Kernel kernel(const char* name, std::size_t group_size) {
    return {workspace_.gpu, recipe_, name, length_, group_size};
  }
  std::size_t real_bytes() const { return precision_ == Precision::full ? 4 : 2; }

  Workspace& workspace_;
  const Parameters& parameters_;
  int length_;
  std::size_t samples_count_;
  Precision precision_;
  bool may_keep_powers_;
  Shape shape_;
  ProgramRecipe recipe_;
  Kernel arrange_;
  Kernel last_pass_;
  std::optional<Kernel> columns_;
  std::optional<Kernel> lag_columns_;
  std::optional<Kernel> lag_peaks_;
  cl::Buffer samples_;
};

}  // namespace

float spike_threshold(const Parameters& parameters, int fft_length) {
  return searches_spikes(parameters, fft_length) ? static_cast<float>(parameters.spike_thresh) : 0;
}

std::unique_ptr<SpectraStage> make_fused_spectra(Workspace& workspace, int fft_length, Precision precision,
                                                 bool may_keep_powers) {
  const int shortest = searches_autocorrelations(workspace.subject.parameters, fft_length) ? 1 << 13 : 8;
  if (fft_length < shortest || fft_length > 1 << 21) return nullptr;
  // A tone's power would leave the range of a half.
  if (fft_length > 1 << 18 && precision == Precision::half) precision = Precision::mixed;
  return std::make_unique<FusedSpectra>(workspace, fft_length, precision, may_keep_powers);
}

}  // namespace mb
