#include "opencl/scratch.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <numeric>

namespace mb {
namespace {

constexpr std::size_t mib = 1 << 20;
constexpr std::array sizes{&ScratchBytes::between, &ScratchBytes::lags, &ScratchBytes::lag_totals,
                           &ScratchBytes::powers, &ScratchBytes::quantised};
constexpr std::array buffers{&Scratch::between, &Scratch::lags, &Scratch::lag_totals, &Scratch::powers,
                             &Scratch::quantised};

/// Indices into `sizes` and `buffers`.
std::array<std::size_t, sizes.size()> largest_first(const ScratchBytes& bytes) {
  std::array<std::size_t, sizes.size()> parts{};
  std::iota(parts.begin(), parts.end(), 0);
  std::ranges::stable_sort(parts, std::greater(), [&](std::size_t part) { return bytes.*sizes[part]; });
  return parts;
}

}  // namespace

std::size_t ScratchPool::reserve(const ScratchBytes& per_job) {
  constexpr std::size_t most_jobs = 128;  // more would gain nothing, and only take memory for small workunits
  const auto parts = largest_first(per_job);
  std::size_t jobs = most_jobs;
  for (std::size_t slot = 0; slot < parts.size() && per_job.*sizes[parts[slot]] > 0; ++slot) {
    jobs = std::min(jobs, (largest_bytes_ >> slot) / per_job.*sizes[parts[slot]]);
  }
  const std::size_t needed = per_job.*sizes[parts[0]];
  if (needed > largest_bytes_ && !std::exchange(told_of_raising_, true)) {
    notes_(verbosity::always, fmt::format("-sbs {}: one chirp rate needs more; using {} or what else it needs.",
                                          largest_bytes_ / mib, divide_up(needed, mib)));
  }
  jobs = std::max<std::size_t>(jobs, 1);
  for (std::size_t slot = 0; slot < parts.size(); ++slot) {
    reserved_[slot] = std::max(reserved_[slot], per_job.*sizes[parts[slot]] * jobs);
  }
  return jobs;
}

Scratch ScratchPool::lend(int queue, const ScratchBytes& per_job) {
  slots_.resize(std::max<std::size_t>(slots_.size(), queue + 1));
  const auto parts = largest_first(per_job);
  Scratch scratch;
  for (std::size_t index = 0; index < parts.size(); ++index) {
    Slot& slot = slots_[queue][index];
    if (const std::size_t bytes = reserved_[index]; bytes > slot.bytes) {
      slot = {cl::Buffer(context_, CL_MEM_READ_WRITE, bytes), bytes};
    }
    scratch.*buffers[parts[index]] = slot.buffer;
  }
  return scratch;
}

}  // namespace mb
