#include "opencl/spectra_stage.hpp"

#include <clFFT.h>
#include <fmt/core.h>

#include "science/geometry.hpp"

namespace mb {
namespace {

constexpr std::size_t group = 128;

void check(clfftStatus status, const char* call) {
  if (status != CLFFT_SUCCESS) throw cl::Error(status, call);
}

/// clFFT has one global state, which ends with its last user.
std::shared_ptr<void> use_clfft() {
  static std::mutex mutex;
  static std::weak_ptr<void> in_use;
  const std::lock_guard lock(mutex);
  if (std::shared_ptr<void> shared = in_use.lock()) return shared;
  clfftSetupData setup;
  check(clfftInitSetupData(&setup), "clfftInitSetupData");
  check(clfftSetup(&setup), "clfftSetup");
  std::shared_ptr<void> first(&mutex, [](void*) { clfftTeardown(); });
  in_use = first;
  return first;
}

/// Unscaled transforms with the plus sign, in place.
class LibraryFft {
 public:
  LibraryFft(const cl::Context& context, std::size_t length, std::size_t count) {
    check(clfftCreateDefaultPlan(&plan_, context(), CLFFT_1D, &length), "clfftCreateDefaultPlan");
    check(clfftSetPlanBatchSize(plan_, count), "clfftSetPlanBatchSize");
    check(clfftSetPlanDistance(plan_, length, length), "clfftSetPlanDistance");
    check(clfftSetPlanScale(plan_, CLFFT_BACKWARD, 1), "clfftSetPlanScale");
  }
  LibraryFft(const LibraryFft&) = delete;
  LibraryFft& operator=(const LibraryFft&) = delete;
  ~LibraryFft() { clfftDestroyPlan(&plan_); }

  void bake(cl::CommandQueue& queue) const {
    check(clfftBakePlan(plan_, 1, &queue(), nullptr, nullptr), "clfftBakePlan");
  }

  void run(cl::CommandQueue& queue, cl_mem values, cl_mem temporary) const {
    check(clfftEnqueueTransform(plan_, CLFFT_BACKWARD, 1, &queue(), 0, nullptr, nullptr, &values, nullptr, temporary),
          "clfftEnqueueTransform");
  }

 private:
  clfftPlanHandle plan_ = 0;
};

Gpu& with_clfft(Gpu& gpu) {
  if (!gpu.clfft) gpu.clfft = use_clfft();
  return gpu;
}

class LibrarySpectra : public SpectraStage {
 public:
  LibrarySpectra(Workspace& workspace, int length)
      : workspace_(workspace),
        length_(length),
        values_(2 * workspace.subject.samples.size()),
        fft_(with_clfft(workspace.gpu).context, length, values_ / length),
        chirp_(kernel("chirp")),
        square_(kernel("square")),
        interleave_(kernel("interleave")),
        cosine_peaks_(kernel("cosine_peaks")) {
    workspace.gpu.notes(verbosity::fft_setup, fmt::format("FFT length {}: clFFT.", length));
  }

  Precision precision() const override { return Precision::full; }
  bool takes_batches() const override { return false; }
  void prepare() override { fft_.bake(workspace_.pacer.queue(0)); }

  ScratchBytes scratch_bytes() const override {
    // clFFT pads its temporary buffer a little.
    const std::size_t bytes = values_ * sizeof(cl_float2);
    return {.between = bytes, .lags = bytes + bytes / 4, .powers = values_ * sizeof(float)};
  }

  void run(const Batch& batch, bool /*keeps_powers*/) override {
    const Parameters& parameters = workspace_.subject.parameters;
    Pacer& pacer = workspace_.pacer;
    const cl::Buffer& jobs = workspace_.jobs;
    const cl::Buffer& values = batch.scratch.between;
    const cl::Buffer& powers = batch.scratch.powers;
    const cl_uint log_n = workspace_.log_n;
    const cl_uint log_f = log2_of(length_);

    pacer.run(0, chirp_.with(jobs, batch.first_job, log_n, workspace_.data, workspace_.data_scale, values),
              values_ / 2 / group);
    fft_.run(pacer.queue(0), values(), batch.scratch.lags());
    square_.with(jobs, batch.first_job, log_n, log_f, values, workspace_.levels(length_).buffer,
                 spike_threshold(parameters, length_), powers);
    pacer.run(0, square_, values_ / group);
    if (!searches_autocorrelations(parameters, length_)) return;

    pacer.run(0, interleave_.with(log_f, powers, values), values_ / group);
    fft_.run(pacer.queue(0), values(), batch.scratch.lags());
    cosine_peaks_.with(jobs, batch.first_job, log_n, log_f, values, static_cast<float>(parameters.autocorr_thresh));
    pacer.run(0, cosine_peaks_, values_ / length_);
  }

 private:
  Kernel kernel(const char* name) {
    return {
        workspace_.gpu, {ProgramKind::library_spectra, Precision::full, {{"NATIVE_TRIG", 0}}}, name, length_, group};
  }

  Workspace& workspace_;
  int length_;
  std::size_t values_;  ///< of a job
  LibraryFft fft_;
  Kernel chirp_;
  Kernel square_;
  Kernel interleave_;
  Kernel cosine_peaks_;
};

}  // namespace

std::unique_ptr<SpectraStage> make_library_spectra(Workspace& workspace, int fft_length) {
  return std::make_unique<LibrarySpectra>(workspace, fft_length);
}

}  // namespace mb
