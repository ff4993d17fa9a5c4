#include "search/audits.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <bit>
#include <cmath>

#include "science/geometry.hpp"
#include "search/settle.hpp"

namespace mb {
namespace {

/// Longer windows are slow to screen with a low bar, and slow to fold on the host.
constexpr int longest_spot_window = 256;

/// No element exceeds the sum that makes its mean. A fold is a part of that sum, and its limit is far above its adds.
int highest_possible(const Parameters& parameters, Kind kind, int fft_length) {
  if (kind == Kind::spike || kind == Kind::autocorr) return fft_length;
  return kind == Kind::gaussian ? parameters.gauss_pot_length : windows_of(parameters, fft_length).length;
}

}  // namespace

std::uint64_t seed_of(const Subject& subject) { return std::bit_cast<std::uint64_t>(subject.samples.front()); }

void check_possible(const Subject& subject, const Screening& screening) {
  for (const Candidate& candidate : screening.candidates) {
    if (!candidate.claim) continue;
    const Claim& claim = *candidate.claim;
    const int length = subject.plan.pairs[candidate.pair].fft_length;
    const int highest = highest_possible(subject.parameters, candidate.kind, length);
    if (!(claim.value >= 0 && claim.tolerance >= 0 && claim.value - claim.tolerance <= highest) ||
        std::isnan(candidate.ceiling)) {
      throw DeviceFault(fmt::format("range check: a {} of {:.5g} is impossible at FFT length {}",
                                    name_of(candidate.kind), claim.value, length));
    }
  }
  if (std::ranges::any_of(screening.bars, [](float bar) { return std::isnan(bar); })) {
    throw DeviceFault("range check: a best score is not a number");
  }
}

SpotCheck::SpotCheck(const Subject& subject) : subject_(subject), random_(seed_of(subject)), due_(below(100) / 100.0) {
  const Parameters& parameters = subject.parameters;
  if (!choose([&](const Pair& pair) { return is_searched(parameters, pair, Kind::autocorr); })) {
    choose([&](const Pair& pair) { return is_searched(parameters, pair, Kind::spike); });
  }
  choose([&](const Pair& pair) {
    return pair.pulses && windows_of(parameters, pair.fft_length).length <= longest_spot_window;
  });
}

/// The first such pair from a random one on.
template <class Wanted>
bool SpotCheck::choose(Wanted wanted) {
  const std::vector<Pair>& pairs = subject_.plan.pairs;
  const std::size_t start = pairs.empty() ? 0 : below(pairs.size());
  for (std::size_t i = 0; i < pairs.size(); ++i) {
    const int pair = static_cast<int>((start + i) % pairs.size());
    if (!wanted(pairs[pair])) continue;
    spots_.push_back({pair});
    return true;
  }
  return false;
}

void SpotCheck::take_samples(Screen& screen) {
  Bars bars = bars_after({}, subject_.parameters);
  bars[Kind::gaussian] = INFINITY;
  for (Spot& spot : spots_) {
    spot.screening = screen.screen({spot.pair, spot.pair + 1}, bars);
    check_possible(subject_, spot.screening);
  }
}

void SpotCheck::compare(Measurer& measurer) {
  for (const Spot& spot : spots_) {
    for (const Kind kind : {Kind::spike, Kind::autocorr, Kind::pulse}) {
      if (is_searched(subject_.parameters, subject_.plan.pairs[spot.pair], kind)) compare(spot, kind, measurer);
    }
  }
}

void SpotCheck::compare(const Spot& spot, Kind kind, Measurer& measurer) {
  const Candidate* highest = nullptr;
  for (const Candidate& candidate : spot.screening.candidates) {
    if (candidate.kind == kind && (highest == nullptr || candidate.ceiling > highest->ceiling)) highest = &candidate;
  }
  if (highest != nullptr && !highest->claim) return;  // the screen leaves it to the host
  Log log;
  if (highest != nullptr) measurer.measure(*highest, log);

  // Nothing else may beat that, unless the screen is blind. Near it, the host has the spectra already.
  const int length = subject_.plan.pairs[spot.pair].fft_length;
  const Windows windows = windows_of(subject_.parameters, length);
  const bool folds = kind == Kind::pulse;
  for (int i = 0; i < (folds ? 16 : 1); ++i) {
    const int window = folds && highest != nullptr ? highest->window : 0;
    measurer.measure({kind, spot.pair, folds ? 1 + below(length - 1) : below(windows.spectra), window}, log);
  }
  const double screened = highest != nullptr ? highest->ceiling : 0;
  if (log.best_score(kind) > screened) {
    throw DeviceFault(fmt::format("spot check: a {} scoring {:.5g} at FFT length {} was missed", name_of(kind),
                                  log.best_score(kind), length));
  }
}

}  // namespace mb
