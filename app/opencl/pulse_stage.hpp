#pragma once

#include <optional>

#include "opencl/fold_shape.hpp"
#include "opencl/series.hpp"

namespace mb {

/// Screens the powers of one FFT length for pulses, and for triplets as well.
class PulseStage {
 public:
  PulseStage(Workspace& workspace, int fft_length, const FoldShape& shape, Precision precision);

  /// For each job.
  std::size_t quantised_bytes() const;
  void run(const Batch& batch);

 private:
  /// As in kernels/fold_layout.cl.
  struct Folds {
    cl_int levels, width, lanes, pitch, slices, marks;
    float scale, margin;
    float triplet_threshold, triplet_margin;
  };

  int slices_for(std::size_t groups) const;

  Workspace& workspace_;
  int fft_length_;
  Windows windows_;
  Folds folds_;
  cl::Buffer limits_;
  Kernel kernel_;
  std::optional<Kernel> quantiser_;
  int noted_slices_ = 0;
};

}  // namespace mb
