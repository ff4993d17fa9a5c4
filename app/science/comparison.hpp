#pragma once

#include <cstdint>
#include <optional>
#include <span>
#include <string_view>
#include <vector>

#include "science/signal.hpp"

namespace mb {

enum class Verdict : std::uint8_t { different, weakly_similar, strongly_similar };

constexpr std::string_view name_of(Verdict verdict) {
  return std::array{"different", "weakly similar", "strongly similar"}[static_cast<int>(verdict)];
}

/// A signal as the validator sees it: a best signal is of a type of its own.
struct Entry {
  Signal signal;
  bool best = false;
};

/// `blank_gaussian` adds the best_gaussian of zeros by which a result file says that there is none.
std::vector<Entry> entries_of(const Findings& findings, bool blank_gaussian);

/// How far one field of two signals is apart.
struct Deviation {
  std::string_view field;
  double first = 0;
  double second = 0;
  double tolerances = 0;  ///< up to 1 is a match
};

/// Of every field that counts for the first signal's kind, the worst first.
std::vector<Deviation> deviations(const Signal& first, const Signal& second);

struct Comparison {
  Verdict verdict = Verdict::different;
  /// Q in percent: 100 if all matches are exact, 0 if one is at its tolerance. Empty if nothing matches.
  std::optional<double> quality;
  /// For each entry of a side, the worst field of its closest match, or nothing if it has no match.
  std::vector<std::optional<Deviation>> first;
  std::vector<std::optional<Deviation>> second;
};

Comparison compare(std::span<const Entry> first, std::span<const Entry> second);
/// As their result files would compare.
Comparison compare(const Findings& first, const Findings& second);

}  // namespace mb
