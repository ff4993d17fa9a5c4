#include "search/slicer.hpp"

#include <algorithm>
#include <bit>
#include <cstdlib>

#include "science/geometry.hpp"

namespace mb {
namespace {

/// Work lost when the search is stopped, against a pause of about a millisecond between slabs.
constexpr double slab_seconds = 0.2;
constexpr double fastest_growth = 12;

/// Folding a pair costs as much as its spectra when its windows are this long; from H100 and CPU profiles.
constexpr double fold_length_of_unit_work = 128;

}  // namespace

Slicer::Slicer(const Subject& subject) : plan_(subject.plan), work_before_(1) {
  std::array<double, 32> fold_work{};
  for (const int length : fft_lengths(subject.parameters)) {
    const Windows windows = windows_of(subject.parameters, length);
    if (windows.length < 1 || (windows.advance < 1 && windows.length < windows.spectra)) continue;
    const double coverage = static_cast<double>(windows.count()) * windows.length / windows.spectra;
    fold_work[std::countr_zero<unsigned>(length)] = coverage * windows.length / fold_length_of_unit_work;
  }
  work_before_.reserve(plan_.pairs.size() + 1);
  for (const Pair& pair : plan_.pairs) {
    const double folds = pair.pulses ? fold_work[std::countr_zero<unsigned>(pair.fft_length)] : 0;
    work_before_.push_back(work_before_.back() + 1 + folds);
  }
}

Slab Slicer::slab_from(int first, bool couple_rates) const {
  const int count = static_cast<int>(plan_.pairs.size());
  const auto beyond = std::upper_bound(work_before_.begin(), work_before_.end(), work_before_[first] + slab_work_);
  int end = std::clamp(static_cast<int>(beyond - work_before_.begin()) - 1, first + 1, count);
  const auto rate = [this](int pair) { return std::abs(plan_.pairs[pair].chirp_index); };
  while (couple_rates && first >= crowded_until_ && end < count && rate(end) == rate(end - 1)) ++end;
  return {first, end};
}

void Slicer::took(Slab slab, double seconds) {
  const double work = work_of(slab);
  slab_work_ = std::min(work * slab_seconds / seconds, fastest_growth * std::max(work, slab_work_));
}

void Slicer::shrink(Slab slab) {
  slab_work_ = work_of(slab) / fastest_growth;
  crowded_until_ = std::max(crowded_until_, slab.end);
}

double Slicer::fraction_before(int pair) const {
  return plan_.pairs.empty() ? 1 : work_before_[pair] / work_before_.back();
}

}  // namespace mb
