#pragma once

#include <compare>
#include <cstdint>
#include <optional>

#include "science/signal.hpp"

namespace mb {

/// A place in the canonical order of the search.
struct Position {
  int pair = 0;   ///< index into the plan
  int stage = 0;  ///< 0 spectra, 1 Gaussians, 2 windows
  int line = 0;   ///< the spectrum, or the bin
  int step = 0;   ///< within the line

  auto operator<=>(const Position&) const = default;  // NOLINT(modernize-use-nullptr): about the compiler's own code
};

/// The signals found so far. Logged ones must come in canonical order; the others may come in any.
/// Its members are all that a checkpoint needs to hold.
struct Log {
  struct Best {
    Signal signal;
    Position position;

    bool operator==(const Best&) const = default;
  };

  std::vector<Signal> logged;
  PerKind<std::optional<Best>> best{};
  /// After the first logged Gaussian, only logged ones can become the best.
  std::optional<Position> first_logged_gaussian;
  /// The bin in which a Gaussian offset was first accepted, which sets the gate.
  std::optional<Position> gate_set_at;

  /// Logs the signal, and lets it compete for the best of its kind.
  void add(const Signal& signal, Position position);
  /// Lets a signal compete that is not logged.
  void offer(const Signal& signal, Position position);
  /// Whether a signal that is not logged may compete from this position.
  bool competes(Kind kind, Position position) const;
  /// The score that a new best signal must exceed.
  double best_score(Kind kind) const;
  bool overflowed(int max_signals) const { return static_cast<int>(logged.size()) >= max_signals; }
  Findings findings(int max_signals) const;

  bool operator==(const Log&) const = default;
};

}  // namespace mb
