#pragma once

#include <map>

#include "opencl/pacer.hpp"

namespace mb {

/// clFFT's unscaled transforms of one length, with the plus sign and in place.
class LibraryFft {
 public:
  /// They are a pass of the spectra of `fft_length`.
  LibraryFft(Gpu& gpu, Pacer& pacer, std::size_t length, int fft_length);
  LibraryFft(const LibraryFft&) = delete;
  LibraryFft& operator=(const LibraryFft&) = delete;
  ~LibraryFft();

  /// Transforms the first `count` values, in one launch.
  void run(int queue, const cl::Buffer& values, std::size_t count);
  /// How many values such a launch has time for; 0 until one has been timed.
  double affordable_values() const;

 private:
  /// A clfftPlanHandle. Each queue has its own, as a plan may own a buffer.
  std::size_t plan_for(int queue, std::size_t count);

  Gpu& gpu_;
  Pacer& pacer_;
  std::size_t length_;
  Pace& pace_;
  cl::CommandQueue idle_queue_;  ///< making a plan waits for the queue that it is given
  std::map<std::pair<int, std::size_t>, std::size_t> plans_;
};

}  // namespace mb
