#pragma once

#include <future>
#include <memory>
#include <vector>

#include "opencl/trial.hpp"

namespace mb {

/// The few small decoys that take every search of a workunit between them. They follow each slab, because a broken
/// device mostly misses signals, and so does a sound one in most slabs.
class Canaries {
 public:
  /// Chooses their FFT lengths by the seed, and starts making them on other threads.
  Canaries(const std::map<int, DecoyShape>& shapes, std::uint64_t seed);

  /// Starts putting them on the device.
  void open(const Gpu& gpu, Precision precision, FftSource fft, Brake& brake);
  /// Throws DeviceFault or cl::Error.
  void check();

 private:
  std::vector<std::future<Decoy>> making_;
  std::vector<std::shared_future<std::unique_ptr<Trial>>> trials_;
};

}  // namespace mb
