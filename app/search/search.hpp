#pragma once

#include <functional>

#include "science/log.hpp"
#include "search/notes.hpp"
#include "search/screen.hpp"

namespace mb {

/// A search between two slabs. Any engine can go on from it.
struct SearchState {
  int pairs_done = 0;
  Log log;

  bool operator==(const SearchState&) const = default;
};

/// Called on one thread at a time, at the start and after each slab, about five times a second.
/// `fraction` runs from 0 to 1 evenly with time. Both go back to the start if the device is caught miscomputing.
using OnProgress = std::function<void(const SearchState& state, double fraction)>;

/// Seconds that the host spent, for `-profile`.
struct SearchTimes {
  double opening = 0;    ///< compiling or loading kernels, and filling the device's memory
  double screening = 0;  ///< of all slabs, whether or not the host was measuring meanwhile
  double measuring = 0;
  double canaries = 0;
  double spot_screening = 0;
  double spot_measuring = 0;  ///< while the device screens
  int slabs = 0;
  int measured = 0;               ///< candidates
  PerKind<float> worst_claims{};  ///< as parts of their margins
};

struct SearchOutcome {
  Findings findings;
  SearchTimes times;
};

/// Searches from `state` to the end or to the overflow. The findings are the same for every engine and restart.
/// Throws Stopped or DeviceUnusable; the state last given to `on_progress` is then good for a checkpoint.
SearchOutcome search(const Subject& subject, SearchState state, Engine& engine, Brake& brake,
                     const OnProgress& on_progress, const Notes& notes);

}  // namespace mb
