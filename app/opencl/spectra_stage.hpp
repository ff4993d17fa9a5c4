#pragma once

#include <memory>

#include "opencl/workspace.hpp"

namespace mb {

/// Computes the spectra of one FFT length, and searches them for spikes and autocorrelations.
class SpectraStage {
 public:
  virtual ~SpectraStage() = default;

  /// Of the powers that it leaves.
  virtual Precision precision() const = 0;
  /// What a job needs, with the powers if they are kept.
  virtual ScratchBytes scratch_bytes() const = 0;
  /// Whether it takes any number of jobs at once, on any queue. If not, one job on queue 0.
  virtual bool takes_batches() const = 0;
  /// Launches on queue 0 what must have ended before the first batch.
  virtual void prepare() {}
  virtual void run(const Batch& batch, bool keeps_powers) = 0;
  /// The bin whose powers it leaves at this place of a spectrum.
  virtual int bin_at(int place) const { return place; }
};

/// Null for a length that the fused kernels do not cover.
std::unique_ptr<SpectraStage> make_fused_spectra(Workspace& workspace, int fft_length, Precision precision,
                                                 bool may_keep_powers);

/// By clFFT, at full precision.
std::unique_ptr<SpectraStage> make_library_spectra(Workspace& workspace, int fft_length);

/// The kernels' argument: 0 where spikes are not searched.
float spike_threshold(const Parameters& parameters, int fft_length);

}  // namespace mb
