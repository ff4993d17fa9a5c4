#include "opencl/triplet_stage.hpp"

#include "opencl/margins.hpp"

namespace mb {
namespace {

/// The work-items that share a column. Each reads about 64 elements while that leaves eight columns side by side,
/// which fill a memory sector, and at most 512 after that.
std::size_t lanes_for(std::size_t window, std::size_t group) {
  const std::size_t lanes = std::max(std::min(window / 64, group / 8), window / 512);
  return std::bit_floor(std::clamp<std::size_t>(lanes, 1, group));
}

}  // namespace

TripletStage::TripletStage(Workspace& workspace, int fft_length, Precision precision)
    : workspace_(workspace),
      fft_length_(fft_length),
      windows_(windows_of(workspace.subject.parameters, fft_length)),
      margin_(margins_of(precision).triplet_at(workspace.subject.parameters.triplet_thresh)),
      kernel_(workspace.gpu, {ProgramKind::triplets, precision, {{"GROUP", workspace.gpu.tuning.triplet_group_size}}},
              "triplets", fft_length, workspace.gpu.tuning.triplet_group_size) {}

void TripletStage::run(const Batch& batch) {
  const Series series(workspace_, batch, fft_length_, windows_);
  const std::size_t lanes = lanes_for(windows_.length, kernel_.group_size());
  kernel_.with(workspace_.jobs, batch.scratch.powers, series, log2_of(lanes),
               static_cast<float>(workspace_.subject.parameters.triplet_thresh), margin_);
  workspace_.pacer.run(batch.queue, kernel_, divide_up(series.columns, kernel_.group_size() / lanes));
}

}  // namespace mb
