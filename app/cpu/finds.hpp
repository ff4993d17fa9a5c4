#pragma once

#include <atomic>
#include <mutex>
#include <vector>

#include "search/screen.hpp"

namespace mb::cpu {

/// The candidates and bars of one slab, which all of its threads share.
class Finds {
 public:
  Finds(Slab slab, const Bars& bars);

  float bar(Kind kind) const { return bars_[kind].load(std::memory_order_relaxed); }
  /// Keeps the candidate if it may be logged or reaches its bar.
  void add(const Candidate& candidate);
  /// Only to a score that a candidate surely has.
  void raise_bar(Kind kind, float score);
  /// Whether the slab has to be repeated in smaller pieces, so that further work on it is wasted.
  bool crowded() const { return crowded_; }

  /// After the threads have ended.
  Screening take();

 private:
  bool matters(const Candidate& candidate) const;

  bool divisible_;
  PerKind<std::atomic<float>> bars_{};
  std::atomic<bool> crowded_ = false;
  std::mutex mutex_;
  std::vector<Candidate> candidates_;
};

}  // namespace mb::cpu
