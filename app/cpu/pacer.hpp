#pragma once

#include <cstdint>

#include "search/brake.hpp"

namespace mb::cpu {

/// Obeys the brake about once a millisecond: at every step, the threads would queue for its lock.
class Pacer {
 public:
  explicit Pacer(Brake& brake) : brake_(brake) {}

  /// Before work on so many samples, powers or rows of a fold.
  void spend(std::int64_t elements) {
    spent_ += elements;
    if (spent_ < elements_between_looks) return;
    spent_ = 0;
    brake_.obey();
  }

 private:
  static constexpr std::int64_t elements_between_looks = 1 << 19;

  Brake& brake_;
  std::int64_t spent_ = 0;
};

}  // namespace mb::cpu
