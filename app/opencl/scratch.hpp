#pragma once

#include <vector>

#include "opencl/api.hpp"
#include "search/notes.hpp"

namespace mb {

/// What the kernels of one batch hand on to each other.
template <class T>
struct ScratchParts {
  T between{};  ///< the passes of a transform
  T lags{};
  T lag_totals{};
  T powers{};
  T quantised{};
};
using Scratch = ScratchParts<cl::Buffer>;
using ScratchBytes = ScratchParts<std::size_t>;

/// A few buffers for each queue, which all FFT lengths and workunits share. Each may be half the size of the one
/// before. They are not sub-buffers of one, because NVIDIA's driver copies a sub-buffer to the host to release it.
class ScratchPool {
 public:
  ScratchPool(cl::Context context, std::size_t largest_bytes, Notes notes)
      : context_(std::move(context)), largest_bytes_(largest_bytes), notes_(std::move(notes)) {}

  /// Plans for batches of such jobs, and returns how many make one: at least one. Enlarging a buffer later would
  /// wait for the launches that use it.
  std::size_t reserve(const ScratchBytes& per_job);
  /// Buffers on this queue for a batch that was planned for.
  Scratch lend(int queue, const ScratchBytes& per_job);
  /// Gives up the buffers, and sets a new size for the next.
  void reset(std::size_t largest_bytes) {
    slots_.clear();
    reserved_ = {};
    largest_bytes_ = largest_bytes;
  }

 private:
  struct Slot {  // NOLINT(bugprone-exception-escape): moving a cl::Buffer releases the old one, which may throw
    cl::Buffer buffer;
    std::size_t bytes = 0;
  };

  cl::Context context_;
  std::size_t largest_bytes_;
  Notes notes_;
  bool told_of_raising_ = false;
  std::array<std::size_t, 5> reserved_{};   ///< bytes, by falling size
  std::vector<std::array<Slot, 5>> slots_;  ///< by queue, then as `reserved_`
};

}  // namespace mb
