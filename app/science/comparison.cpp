#include "science/comparison.hpp"

#include <algorithm>
#include <cmath>
#include <limits>

namespace mb {
namespace {

constexpr double frequency_tolerance = 0.01;

template <class Visit>
void each_deviation(const Signal& a, const Signal& b, Visit visit) {
  const auto absolute = [&](std::string_view field, double first, double second, double tolerance) {
    const double tolerances = first == second ? 0 : std::abs(first - second) / tolerance;
    visit(
        Deviation{field, first, second, std::isnan(tolerances) ? std::numeric_limits<double>::infinity() : tolerances});
  };
  const auto percent = [&](std::string_view field, double first, double second) {
    absolute(field, first, second, 0.01 * std::max(std::abs(first), std::abs(second)));
  };
  absolute("fft_len", a.fft_len, b.fft_len, 0);
  absolute("ra", a.ra, b.ra, 0.00066);
  absolute("decl", a.decl, b.decl, 0.01);
  absolute("time", a.time, b.time, 1.0 / 86400);
  absolute("freq", a.freq, b.freq, frequency_tolerance);
  absolute("chirp_rate", a.chirp_rate, b.chirp_rate, 0.01);
  percent("peak_power", a.peak_power, b.peak_power);
  switch (a.kind) {
    case Kind::spike:
      break;
    case Kind::autocorr:
      percent("delay", a.delay, b.delay);
      break;
    case Kind::gaussian:
      percent("mean_power", a.mean_power, b.mean_power);
      percent("sigma", a.sigma, b.sigma);
      percent("chisqr", a.chisqr, b.chisqr);
      break;
    case Kind::pulse:
      percent("mean_power", a.mean_power, b.mean_power);
      percent("snr", a.snr, b.snr);
      percent("thresh", a.thresh, b.thresh);
      absolute("period", a.period, b.period, 0.01);
      break;
    case Kind::triplet:
      percent("mean_power", a.mean_power, b.mean_power);
      percent("period", a.period, b.period);
      break;
  }
}

Deviation worst_deviation(const Signal& first, const Signal& second) {
  Deviation worst;
  each_deviation(first, second, [&](const Deviation& deviation) {
    if (deviation.tolerances > worst.tolerances) worst = deviation;
  });
  return worst;
}

void keep_closer(std::optional<Deviation>& closest, const Deviation& deviation) {
  if (!closest || deviation.tolerances < closest->tolerances) closest = deviation;
}

Verdict verdict_of(const std::vector<std::optional<Deviation>>& side) {
  const auto matched = std::ranges::count_if(side, [](const auto& match) { return match.has_value(); });
  if (matched == 0 || 2 * matched < std::ssize(side)) return Verdict::different;
  return matched == std::ssize(side) ? Verdict::strongly_similar : Verdict::weakly_similar;
}

}  // namespace

std::vector<Entry> entries_of(const Findings& findings, bool blank_gaussian) {
  std::vector<Entry> entries;
  entries.reserve(findings.logged.size() + all_kinds.size());
  for (const Signal& signal : findings.logged) entries.push_back({signal, false});
  for (const Kind kind : all_kinds) {
    if (findings.best[kind] || (kind == Kind::gaussian && blank_gaussian)) {
      entries.push_back({findings.best[kind].value_or(Signal{.kind = kind}), true});
    }
  }
  return entries;
}

std::vector<Deviation> deviations(const Signal& first, const Signal& second) {
  std::vector<Deviation> all;
  each_deviation(first, second, [&](const Deviation& deviation) { all.push_back(deviation); });
  std::ranges::stable_sort(all, std::greater{}, &Deviation::tolerances);
  return all;
}

Comparison compare(std::span<const Entry> first, std::span<const Entry> second) {
  Comparison comparison;
  comparison.first.resize(first.size());
  comparison.second.resize(second.size());

  // Only neighbours in frequency can match, which keeps large results quick.
  std::vector<std::pair<double, std::size_t>> by_frequency;
  for (std::size_t j = 0; j < second.size(); ++j) {
    if (!std::isnan(second[j].signal.freq)) by_frequency.emplace_back(second[j].signal.freq, j);
  }
  std::ranges::sort(by_frequency);
  for (std::size_t i = 0; i < first.size(); ++i) {
    const Signal& signal = first[i].signal;
    auto near =
        std::ranges::lower_bound(by_frequency, std::pair(signal.freq - 2 * frequency_tolerance, std::size_t{0}));
    for (; near != by_frequency.end() && near->first <= signal.freq + 2 * frequency_tolerance; ++near) {
      const Entry& other = second[near->second];
      if (other.best != first[i].best || other.signal.kind != signal.kind) continue;
      const Deviation worst = worst_deviation(signal, other.signal);
      if (worst.tolerances > 1) continue;
      keep_closer(comparison.first[i], worst);
      keep_closer(comparison.second[near->second], worst);
    }
  }

  comparison.verdict = std::min(verdict_of(comparison.first), verdict_of(comparison.second));
  for (const auto* side : {&comparison.first, &comparison.second}) {
    for (const std::optional<Deviation>& match : *side) {
      if (match) comparison.quality = std::min(comparison.quality.value_or(100), 100 * (1 - match->tolerances));
    }
  }
  return comparison;
}

Comparison compare(const Findings& first, const Findings& second) {
  return compare(entries_of(first, !first.overflow), entries_of(second, !second.overflow));
}

}  // namespace mb
