#pragma once

#include <map>
#include <span>
#include <vector>

#include "opencl/pacer.hpp"
#include "opencl/report.hpp"
#include "search/subject.hpp"

namespace mb {

/// A run of the slab's jobs that have the same FFT length and flags.
struct Batch {
  int queue = 0;
  Scratch scratch;
  cl_uint first_job = 0;
  cl_uint jobs = 0;
};

/// Each spectrum's mean power at one FFT length, over that of the whole workunit.
struct Levels {
  std::vector<float> values;
  float highest = 0;
  cl::Buffer buffer;
};

/// One workunit's memory and queues on the device.
class Workspace {
 public:
  Workspace(Gpu& gpu, const Subject& subject, Brake& brake);

  /// A buffer that no kernel may change. `audit_constants` covers it.
  template <class T>
  cl::Buffer upload(const std::vector<T>& values) {
    return upload_bytes(std::as_bytes(std::span(values)));
  }
  /// The same for a buffer that a kernel writes once, adding its words to the report's `written_sum`.
  cl::Buffer allocate_constant(std::size_t bytes);
  const Levels& levels(int fft_length);

  /// Starts adding up all constant buffers into the report's `constants_sum`.
  void audit_constants();
  /// What that sum must be, less what kernels have written.
  std::uint32_t uploaded_sum() const { return uploaded_sum_; }

  Gpu& gpu;
  const Subject& subject;
  const cl_uint log_n;
  cl::Buffer report;
  cl::Buffer jobs;
  cl::Buffer data;       ///< the samples
  float data_scale = 1;  ///< gives them a mean power of 1
  Pacer pacer;

 private:
  cl::Buffer allocate(std::size_t bytes) const;
  cl::Buffer upload_bytes(std::span<const std::byte> bytes);

  Kernel add_words_;
  std::vector<std::pair<cl::Buffer, cl_uint>> constants_;  ///< with their lengths in 16 bytes
  std::uint32_t uploaded_sum_ = 0;
  std::map<int, Levels> levels_;
};

/// The sum of the 32-bit words, as the kernels take it.
std::uint32_t word_sum(std::span<const std::byte> bytes);

}  // namespace mb
