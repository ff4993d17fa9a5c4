#include "search/settle.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>
#include <functional>
#include <span>

namespace mb {
namespace {

void merge(Candidate& into, const Candidate& other) {
  into.chains = {std::min(into.chains.first, other.chains.first), std::max(into.chains.last, other.chains.last)};
  into.may_log |= other.may_log;
  into.ceiling = std::max(into.ceiling, other.ceiling);
  if (into.claim && (!other.claim || other.claim->value > into.claim->value)) into.claim = other.claim;
}

/// One candidate for each place, in canonical order.
std::vector<Candidate> in_order(std::vector<Candidate> candidates) {
  std::ranges::sort(candidates, {}, position_of);
  std::vector<Candidate> merged;
  for (const Candidate& candidate : candidates) {
    if (!merged.empty() && position_of(merged.back()) == position_of(candidate)) {
      merge(merged.back(), candidate);
    } else {
      merged.push_back(candidate);
    }
  }
  return merged;
}

/// Candidates that cannot be logged, by falling ceiling.
void measure_contenders(std::span<const Candidate> contenders, Log& log, Measurer& measurer, Brake& brake) {
  for (const Candidate& candidate : contenders) {
    if (candidate.ceiling < log.best_score(candidate.kind)) continue;
    if (!log.competes(candidate.kind, position_of(candidate))) continue;
    brake.obey();
    const std::size_t logged = log.logged.size();
    measurer.measure(candidate, log);
    if (log.logged.size() != logged) {
      throw DeviceFault(fmt::format("claim check: a {} screened as too weak to log is not", name_of(candidate.kind)));
    }
  }
}

/// A screen that raised a bar above every measured score has passed over signals that it should have returned.
void check_bars(const Bars& screened, const Bars& measured) {
  for (const Kind kind : all_kinds) {
    if (!(screened[kind] <= measured[kind])) {
      throw DeviceFault(fmt::format("bar check: the screen saw a {} scoring {:.5g}, but the best measures {:.5g}",
                                    name_of(kind), screened[kind], measured[kind]));
    }
  }
}

}  // namespace

Bars bars_after(const Log& log, const Parameters& parameters) {
  Bars bars{};
  for (const Kind kind : all_kinds) bars[kind] = static_cast<float>(log.best_score(kind));
  bars[Kind::pulse] = std::max(bars[Kind::pulse], static_cast<float>(parameters.pulse_display_thresh));
  bars[Kind::triplet] = INFINITY;
  if (log.first_logged_gaussian) bars[Kind::gaussian] = INFINITY;
  return bars;
}

Log settle(Log log, Slab slab, Screening screening, const Parameters& parameters, Measurer& measurer, Brake& brake,
           const OnGaussianBar& on_gaussian_bar) {
  if (!log.gate_set_at) {
    if (const std::optional<Candidate> setter = measurer.find_gate_setter(slab, brake)) {
      log.gate_set_at = position_of(*setter);
      screening.candidates.push_back(*setter);
    }
  }

  std::vector<Candidate> contenders;
  for (const Candidate& candidate : in_order(std::move(screening.candidates))) {
    if (!candidate.may_log) {
      contenders.push_back(candidate);
      continue;
    }
    brake.obey();
    measurer.measure(candidate, log);
    if (log.overflowed(parameters.max_signals)) return log;
  }

  std::ranges::stable_sort(contenders, std::greater(), &Candidate::ceiling);
  const auto others = std::stable_partition(contenders.begin(), contenders.end(), [](const Candidate& candidate) {
    return candidate.kind == Kind::gaussian;
  });
  measure_contenders({contenders.begin(), others}, log, measurer, brake);
  on_gaussian_bar(log);
  measure_contenders({others, contenders.end()}, log, measurer, brake);
  check_bars(screening.bars, bars_after(log, parameters));
  return log;
}

}  // namespace mb
