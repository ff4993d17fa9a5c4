#pragma once

#include <map>
#include <optional>
#include <set>

#include "opencl/jobs.hpp"
#include "opencl/pipeline.hpp"

namespace mb {

/// Screens slabs on an OpenCL device, and checks that the device did what it was asked.
class OpenClScreen : public Screen {
 public:
  OpenClScreen(Gpu& gpu, const Subject& subject, Precision precision, FftSource fft, Brake& brake);

  Screening screen(Slab slab, const Bars& bars) override;
  bool couples_rates() const override { return true; }

 private:
  /// Jobs that run as one batch.
  struct Run {
    Pipeline* pipeline;
    cl_uint first;
    cl_uint count;
  };

  Pipeline& pipeline(int fft_length, Precision precision);
  /// Screens the jobs at one precision. Returns a pair of each one that it could not judge.
  std::set<int> pass(const std::vector<Job>& jobs, Precision precision, Screening& screening);
  std::vector<Run> runs_of(const std::vector<Job>& jobs, Precision precision);
  void launch(const std::vector<Job>& jobs, const std::vector<Run>& runs, Precision precision, Screening& screening);
  void start_report(const Bars& bars);
  /// Waits for the device and moves the report into the screening.
  ReportHeader collect(const std::vector<Job>& jobs, Precision precision, Screening& screening);

  Workspace workspace_;
  Precision precision_;
  FftSource fft_;
  std::optional<GaussianTables> gaussians_;
  std::map<int, Pair> searches_;  ///< by FFT length
  std::map<std::pair<int, Precision>, Pipeline> pipelines_;
  Pipeline* refiner_ = nullptr;
  std::size_t job_capacity_ = 0;
  std::uint32_t written_sum_ = 0;
  bool bars_are_low_ = true;
};

/// Calls the function, and turns an OpenCL error into a DeviceError.
template <class Function>
auto translating_errors(Function function) {
  try {
    return function();
  } catch (const cl::Error& error) {
    const std::string message = std::string(error.what()) + " failed with OpenCL error " + std::to_string(error.err());
    for (const cl_int code : {CL_MEM_OBJECT_ALLOCATION_FAILURE, CL_INVALID_BUFFER_SIZE, CL_OUT_OF_HOST_MEMORY}) {
      if (error.err() == code) throw MemoryShortage("not enough device memory: " + message);
    }
    throw DeviceError(message);
  }
}

}  // namespace mb
