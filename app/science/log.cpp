#include "science/log.hpp"

#include "science/gaussians.hpp"

namespace mb {
namespace {

void compete(Log& log, const Signal& signal, Position position) {
  std::optional<Log::Best>& best = log.best[signal.kind];
  const double to_beat = log.best_score(signal.kind);
  const bool earlier_equal = best && signal.score == to_beat && position < best->position;
  if (signal.score > to_beat || earlier_equal) best = Log::Best{signal, position};
}

}  // namespace

void Log::add(const Signal& signal, Position position) {
  logged.push_back(signal);
  // A logged pulse need not be its window's best fold, which is offered by itself.
  if (signal.kind != Kind::pulse) compete(*this, signal, position);
  if (signal.kind == Kind::gaussian && !first_logged_gaussian) first_logged_gaussian = position;
}

void Log::offer(const Signal& signal, Position position) {
  if (competes(signal.kind, position)) compete(*this, signal, position);
}

bool Log::competes(Kind kind, Position position) const {
  return kind != Kind::gaussian || !first_logged_gaussian || position < *first_logged_gaussian;
}

double Log::best_score(Kind kind) const {
  if (const std::optional<Best>& holder = best[kind]) return holder->signal.score;
  return kind == Kind::gaussian ? lowest_gaussian_score : 0;
}

Findings Log::findings(int max_signals) const {
  Findings findings{.logged = logged, .overflow = overflowed(max_signals)};
  if (findings.overflow) {
    findings.logged.resize(max_signals);
    return findings;
  }
  for (const Kind kind : all_kinds) {
    if (const std::optional<Best>& holder = best[kind]) findings.best[kind] = holder->signal;
  }
  return findings;
}

}  // namespace mb
