#pragma once

#include "opencl/series.hpp"
#include "science/gaussian_bounds.hpp"

namespace mb {

/// What the Gaussian screens of all FFT lengths share.
struct GaussianTables {
  explicit GaussianTables(Workspace& workspace);

  const GaussianModel model;
  GaussianBounds bounds;
  const cl::Buffer boxes;
  const cl::Buffer weights;
};

/// Screens the powers of one FFT length for Gaussians.
class GaussianStage {
 public:
  GaussianStage(Workspace& workspace, const GaussianTables& tables, int fft_length, Precision precision);

  /// Against the bar that the tables' bounds have.
  void run(const Batch& batch);
  /// The highest score that a screened fit may have.
  float ceiling_of(const Record& record) const;

 private:
  Workspace& workspace_;
  const GaussianTables& tables_;
  int fft_length_;
  float margin_;
  std::size_t lanes_;
  std::size_t width_;
  Kernel kernel_;
};

}  // namespace mb
