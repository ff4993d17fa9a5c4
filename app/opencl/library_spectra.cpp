#include <fmt/core.h>

#include <algorithm>
#include <optional>

#include "opencl/library_fft.hpp"
#include "opencl/spectra_stage.hpp"
#include "science/geometry.hpp"

namespace mb {
namespace {

constexpr std::size_t group = 256;
constexpr std::size_t tile = 1024;
/// On an H100, clFFT's own longer transforms take up to five times as long as two passes of its short ones.
constexpr int longest_single_pass = 512;

/// As in kernels/library_fft.cl.
struct Layout {
  cl_uint first_job, jobs;
  cl_uint log_n, log_f, log_l1;
};

class LibrarySpectra : public SpectraStage {
 public:
  LibrarySpectra(Workspace& workspace, int length)
      : workspace_(workspace),
        length_(length),
        log_l1_(length > longest_single_pass ? log2_of(length) / 2 : 0),
        samples_count_(workspace.subject.samples.size()),
        last_pass_(workspace.gpu, workspace.pacer, length >> log_l1_, length),
        chirp_(kernel("chirp")),
        turn_(kernel("turn")),
        square_(kernel("square")),
        interleave_(kernel("interleave")),
        cosine_peaks_(kernel("cosine_peaks")) {
    if (log_l1_ != 0) first_pass_.emplace(workspace.gpu, workspace.pacer, 1 << log_l1_, length);
    workspace.gpu.notes(verbosity::fft_setup,
                        fmt::format("FFT length {}: clFFT, {} x {}.", length, 1 << log_l1_, length >> log_l1_));
  }

  Precision precision() const override { return Precision::full; }
  int first_pass_length() const override { return 1 << log_l1_; }

  ScratchBytes scratch_bytes() const override {
    const std::size_t bytes = 2 * samples_count_ * sizeof(cl_float2);
    return {.between = bytes, .lags = first_pass_ ? bytes : 0, .powers = bytes / 2};
  }

  double affordable_jobs() const override {
    const double last = last_pass_.affordable_values();
    return (first_pass_ ? std::min(first_pass_->affordable_values(), last) : last) / 2 / samples_count_;
  }

  void run(const Batch& batch, bool /*keeps_powers*/) override {
    const Parameters& parameters = workspace_.subject.parameters;
    Pacer& pacer = workspace_.pacer;
    const cl::Buffer& jobs = workspace_.jobs;
    const cl::Buffer& input = first_pass_ ? batch.scratch.lags : batch.scratch.between;
    const cl::Buffer& output = batch.scratch.between;
    const cl::Buffer& powers = batch.scratch.powers;
    const Layout layout{batch.first_job, batch.jobs, workspace_.log_n, static_cast<cl_uint>(log2_of(length_)), log_l1_};
    const auto transform = [&](std::size_t values) {
      if (first_pass_) {
        first_pass_->run(batch.queue, input, values);
        pacer.run(batch.queue, turn_.with(layout, input, output), values / tile);
      }
      last_pass_.run(batch.queue, output, values);
    };
    const std::size_t samples = batch.jobs * samples_count_;

    chirp_.with(jobs, layout, workspace_.data, workspace_.data_scale, input);
    pacer.run(batch.queue, chirp_, samples_count_ / group, batch.jobs);
    transform(2 * samples);
    square_.with(jobs, layout, output, workspace_.levels(length_).buffer, spike_threshold(parameters, length_), powers);
    pacer.run(batch.queue, square_, 2 * samples / tile);
    if (!searches_autocorrelations(parameters, length_)) return;

    pacer.run(batch.queue, interleave_.with(layout, powers, input), samples / group);
    transform(samples);
    cosine_peaks_.with(jobs, layout, output, static_cast<float>(parameters.autocorr_thresh));
    pacer.run(batch.queue, cosine_peaks_, samples / length_);
  }

 private:
  Kernel kernel(const char* name) {
    return {
        workspace_.gpu, {ProgramKind::library_spectra, Precision::full, {{"NATIVE_TRIG", 0}}}, name, length_, group};
  }

  Workspace& workspace_;
  int length_;
  cl_uint log_l1_;
  std::size_t samples_count_;
  std::optional<LibraryFft> first_pass_;
  LibraryFft last_pass_;
  Kernel chirp_;
  Kernel turn_;
  Kernel square_;
  Kernel interleave_;
  Kernel cosine_peaks_;
};

}  // namespace

std::unique_ptr<SpectraStage> make_library_spectra(Workspace& workspace, int fft_length) {
  return std::make_unique<LibrarySpectra>(workspace, fft_length);
}

}  // namespace mb
