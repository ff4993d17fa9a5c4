#include "opencl/gaussian_stage.hpp"

#include "opencl/margins.hpp"

namespace mb {
namespace {

// These two are explained in kernels/gaussians.cl.
struct Cuts {
  cl_int radius, first_offset;
  float peak_scale, margin;
  float power_thresh, chisqr_thresh;
  float least_peak;
  float logged_peak, logged_null;
  std::array<float, GaussianBounds::bands> band_start, band_null;
};

struct Row {
  float weight, floor_steps, peak_weights, unused;
};

constexpr std::size_t own_steps = 8;

std::vector<Row> rows_of(const GaussianModel& model) {
  std::vector<Row> rows(model.length);
  for (int offset = 0; offset < model.length; ++offset) {
    rows[offset].weight = model.weights[offset];
    for (int i = 0; i < model.length; ++i) {
      const int distance = std::abs(i - offset);
      if (distance > 2 * model.radius) ++rows[offset].floor_steps;
      if (distance <= model.radius) rows[offset].peak_weights += model.weights[distance];
    }
  }
  return rows;
}

}  // namespace

GaussianTables::GaussianTables(Workspace& workspace)
    : model(workspace.subject.parameters), bounds(model), rows(workspace.upload(rows_of(model))) {}

GaussianStage::GaussianStage(Workspace& workspace, const GaussianTables& tables, int fft_length, Precision precision)
    : workspace_(workspace),
      tables_(tables),
      fft_length_(fft_length),
      margin_(margins_of(precision).gaussian),
      lanes_(divide_up(tables.model.length, own_steps)),
      width_(std::bit_floor(workspace.gpu.tuning.gaussian_group_size / lanes_)),
      kernel_(workspace.gpu, {ProgramKind::gaussians, precision, {{"STEPS", tables.model.length}, {"WIDTH", width_}}},
              "gaussians", fft_length, width_ * lanes_) {}

void GaussianStage::run(const Batch& batch) {
  const GaussianModel& model = tables_.model;
  const int spectra = workspace_.subject.parameters.nsamples / fft_length_;
  const int spectra_per_step = spectra / model.length;
  const float lower = 1 - margin_;
  const float higher = 1 + margin_;
  Cuts cuts{.radius = model.radius,
            .first_offset = model.first_offset,
            .peak_scale = model.peak_scale,
            .margin = margin_,
            .power_thresh = model.power_thresh * lower,
            .chisqr_thresh = model.chisqr_thresh * higher,
            // An error in the peak is in proportion to the peak and its floor together.
            .least_peak = tables_.bounds.least_peak(spectra_per_step) * lower - margin_,
            .logged_peak = model.peak_thresh * lower - margin_,
            .logged_null = model.null_thresh * lower};
  for (int band = 0; band < GaussianBounds::bands; ++band) {
    cuts.band_start[band] = tables_.bounds.band_start(band) * higher;
    cuts.band_null[band] = tables_.bounds.least_null(band) * lower;
  }
  // One window, from the start.
  const int used = spectra_per_step * model.length;
  const Series series(workspace_, batch, fft_length_, {used, used, 0});
  kernel_.with(workspace_.jobs, batch.scratch.powers, series, cuts, tables_.rows);
  workspace_.pacer.run(batch.queue, kernel_, divide_up(series.columns, width_));
}

float GaussianStage::ceiling_of(const Record& record) const {
  return static_cast<float>(tables_.model.score(record.chisqr * (1 - margin_), record.null_chisqr * (1 + margin_)));
}

}  // namespace mb
