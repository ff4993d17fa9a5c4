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

struct Box {
  cl_int outer_start, inner_start, inner_end, outer_end;
  float per_peak, base;
  std::array<float, 2> unused;
};

constexpr int own_steps = 16;

/// No weight exceeds 1, so peak / peak_scale is at most the sum within the radius, less the floor times the weights.
std::vector<Box> boxes_of(const GaussianModel& model) {
  std::vector<Box> boxes;
  const auto within = [&](int step) { return std::clamp(step, 0, model.length); };
  for (int even = 0; even < static_cast<int>(divide_up(model.length, own_steps)) * own_steps; even += 2) {
    Box box{within(even - 2 * model.radius),     within(even - model.radius), within(even + 2 + model.radius),
            within(even + 2 + 2 * model.radius), 1 / model.peak_scale,        INFINITY};
    for (int offset = std::max(even, model.first_offset);
         offset < std::min(even + 2, model.length - model.first_offset); ++offset) {
      const int floor_steps =
          model.length - (within(offset + 2 * model.radius + 1) - within(offset - 2 * model.radius));
      if (floor_steps == 0) continue;
      float weights = 0;
      for (int i = within(offset - model.radius); i < within(offset + model.radius + 1); ++i) {
        weights += model.weights[std::abs(i - offset)];
      }
      box.per_peak = std::min(box.per_peak, 1 / model.peak_scale / floor_steps);
      box.base = std::min(box.base, weights / floor_steps);
    }
    boxes.push_back(box);
  }
  return boxes;
}

std::vector<float> mirrored(const std::vector<float>& weights) {
  std::vector<float> both(weights.rbegin(), weights.rend());
  both.insert(both.end(), weights.begin() + 1, weights.end());
  return both;
}

}  // namespace

GaussianTables::GaussianTables(Workspace& workspace)
    : model(workspace.subject.parameters),
      bounds(model),
      boxes(workspace.upload(boxes_of(model))),
      weights(workspace.upload(mirrored(model.weights))) {}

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
  Cuts cuts{.radius = model.radius,
            .first_offset = model.first_offset,
            .peak_scale = model.peak_scale,
            .margin = margin_,
            .power_thresh = model.power_thresh,
            .chisqr_thresh = model.chisqr_thresh,
            .least_peak = tables_.bounds.least_peak(spectra_per_step),
            .logged_peak = model.peak_thresh,
            .logged_null = model.null_thresh};
  for (int band = 0; band < GaussianBounds::bands; ++band) {
    cuts.band_start[band] = tables_.bounds.band_start(band);
    cuts.band_null[band] = tables_.bounds.least_null(band);
  }
  // One window, from the start.
  const int used = spectra_per_step * model.length;
  const Series series(workspace_, batch, fft_length_, {used, used, 0});
  kernel_.with(workspace_.jobs, batch.scratch.powers, series, cuts, tables_.boxes, tables_.weights);
  workspace_.pacer.run(batch.queue, kernel_, divide_up(series.columns, width_));
}

float GaussianStage::ceiling_of(const Record& record) const {
  return static_cast<float>(tables_.model.score(record.chisqr, record.null_chisqr));
}

}  // namespace mb
