#pragma once

#include <cstdint>
#include <random>
#include <vector>

#include "search/measurer.hpp"

namespace mb {

/// A number that only the workunit decides.
std::uint64_t seed_of(const Subject& subject);

/// Throws DeviceFault if a claim is NaN or higher than any samples could make it.
void check_possible(const Subject& subject, const Screening& screening);

/// Compares a screen with the host on ordinary noise of the workunit itself, which no other check measures.
class SpotCheck {
 public:
  explicit SpotCheck(const Subject& subject);

  /// The part of the work at which to do it.
  double due() const { return due_; }
  /// Screens the chosen pairs with the lowest bars.
  void take_samples(Screen& screen);
  /// Measures some of what came back, and some of what did not. Throws DeviceFault.
  void compare(Measurer& measurer);

 private:
  struct Spot {
    int pair;
    Screening screening;
  };

  int below(std::size_t limit) { return static_cast<int>(random_() % limit); }
  template <class Wanted>
  bool choose(Wanted wanted);
  void compare(const Spot& spot, Kind kind, Measurer& measurer);

  const Subject& subject_;
  std::mt19937_64 random_;
  double due_;
  std::vector<Spot> spots_;
};

}  // namespace mb
