#pragma once

#include <vector>

#include "search/screen.hpp"

namespace mb {

/// Cuts a plan into slabs of about equal time, and says how much of the work lies before a pair.
class Slicer {
 public:
  explicit Slicer(const Subject& subject);

  /// The slab from this pair on. The first ones are small, as the device's speed is unknown, the bars are low,
  /// and a noisy workunit overflows at once. With `couple_rates`, it is rounded up to keep +rate and -rate together.
  Slab slab_from(int first, bool couple_rates) const;
  void took(Slab slab, double seconds);
  /// After a slab with too many candidates.
  void shrink(Slab slab);
  /// After the bars have fallen again.
  void start_small() { slab_work_ = 1; }
  double fraction_before(int pair) const;

 private:
  double work_of(Slab slab) const { return work_before_[slab.end] - work_before_[slab.first]; }

  const Plan& plan_;
  std::vector<double> work_before_;
  double slab_work_ = 1;
  int crowded_until_ = 0;  ///< slabs before this pair had too many candidates, and are not rounded up
};

}  // namespace mb
