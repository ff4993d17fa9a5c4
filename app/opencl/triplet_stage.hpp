#pragma once

#include "opencl/series.hpp"

namespace mb {

/// Screens the powers of one FFT length for triplets.
class TripletStage {
 public:
  TripletStage(Workspace& workspace, int fft_length, Precision precision);
  void run(const Batch& batch);

 private:
  Workspace& workspace_;
  int fft_length_;
  Windows windows_;
  float margin_;
  Kernel kernel_;
};

}  // namespace mb
