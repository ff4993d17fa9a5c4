#include "report/groups.hpp"

#include <algorithm>
#include <cmath>
#include <numeric>

#include "science/geometry.hpp"

namespace mb {
namespace {

/// The patch of time and frequency that a detection was summed over.
struct Footprint {
  Detection detection;
  double time = 0;  ///< seconds, as is `span`
  double span = 0;
  double frequency = 0;  ///< Hz, as is `bin`
  double bin = 0;
  double drift = 0;
  double period = 0;  ///< 0 unless it is a pulse or a triplet
  double delay = 0;   ///< in samples; 0 unless it is an autocorrelation
};

double span_of(const Parameters& p, const Signal& signal) {
  const double block = signal.fft_len / p.sample_rate;
  if (signal.kind == Kind::gaussian) return std::max(block, 3 * signal.sigma * duration(p) / p.gauss_pot_length);
  if (signal.kind == Kind::triplet) return block + 2 * signal.period;
  if (signal.kind != Kind::pulse) return block;
  const double beams = p.true_angle_range / beam_width(p);
  return beams > 1 ? duration(p) / beams : duration(p);
}

Footprint footprint_of(const ResultFile& result, const Signal& signal) {
  const Parameters& p = result.parameters;
  return {.detection = {&result, &signal},
          .time = signal.time * 86400,
          .span = span_of(p, signal),
          .frequency = signal.detection_freq,
          .bin = p.sample_rate / signal.fft_len,
          .drift = signal.chirp_rate,
          .period = signal.period,
          .delay = signal.delay * p.sample_rate};
}

// A pulse train is also found at whole and half multiples of its period.
bool harmonic(double a, double b) {
  const double halves = 2 * std::max(a, b) / std::min(a, b);
  return halves < 17 && std::abs(halves - std::round(halves)) <= 0.01 * halves;
}

// Whether `other` lies on the track through `own`, as far as the drift of `own` is known.
bool on_track(const Footprint& own, const Footprint& other) {
  constexpr double time_rounding = 0.02;  // results hold times to 1e-7 days
  const double seconds = other.time - own.time;
  // A weak tone is a spike in only some of its spectra.
  const double gap = own.detection.signal->kind == Kind::spike ? 8 * own.span : own.span;
  if (std::abs(seconds) > gap + other.span / 2 + time_rounding) return false;
  const double drift_error = std::min(std::abs(seconds), gap) * 2 * own.bin / own.span;
  // At the wrong drift, a strong signal smears over several bins.
  const double smear = std::min(std::abs(own.drift - other.drift) * other.span / 2, 16 * other.bin);
  const double allowed = 1.5 * std::max(own.bin, other.bin) + smear + std::abs(own.drift) * time_rounding;
  return std::abs(other.frequency - own.frequency - own.drift * seconds) <= allowed + drift_error;
}

bool neighbours(const Footprint& a, const Footprint& b) {
  if (a.delay > 0 || b.delay > 0) return a.delay > 0 && b.delay > 0 && std::abs(a.delay - b.delay) < 2.5;
  // One wide bin would otherwise tie together all the narrow signals in it.
  if (std::max(a.bin, b.bin) > 8.5 * std::min(a.bin, b.bin)) return false;
  if (!on_track(a, b) && !on_track(b, a)) return false;
  return a.period == 0 || b.period == 0 || harmonic(a.period, b.period);
}

// Whether two workunits overlap or adjoin, in both time and frequency.
bool touch(const Parameters& a, const Parameters& b) {
  const auto middle = [](const Parameters& p) { return p.time_recorded_jd * 86400 + duration(p) / 2; };
  const auto centre = [](const Parameters& p) {
    return p.base + p.sample_rate * (0.5 - 0.5 / std::max(p.ifft_len, 1));
  };
  return std::abs(centre(a) - centre(b)) <= 0.55 * (a.sample_rate + b.sample_rate) &&
         std::abs(middle(a) - middle(b)) <= 0.55 * (duration(a) + duration(b));
}

/// A union-find forest.
class Sets {
 public:
  explicit Sets(std::size_t count) : parent_(count) { std::iota(parent_.begin(), parent_.end(), 0); }

  std::size_t root(std::size_t item) {
    while (parent_[item] != item) item = parent_[item] = parent_[parent_[item]];
    return item;
  }
  void join(std::size_t a, std::size_t b) { parent_[root(b)] = root(a); }

 private:
  std::vector<std::size_t> parent_;
};

void sort_groups(std::vector<Group>& groups) {
  for (Group& group : groups) std::ranges::stable_sort(group.detections, std::greater{}, &Detection::strength);
  std::ranges::stable_sort(
      groups, {}, [](const Group& group) { return std::pair(group.interference, -group.strongest().strength()); });
}

}  // namespace

double Detection::strength() const {
  const Parameters& p = result->parameters;
  const auto over = [](double value, double threshold) { return threshold > 0 ? value / threshold : value; };
  switch (signal->kind) {
    case Kind::spike:
      return over(signal->peak_power, p.spike_thresh);
    case Kind::autocorr:
      return over(signal->peak_power, p.autocorr_thresh);
    case Kind::gaussian:
      return std::min(over(signal->peak_power, signal->mean_power * p.gauss_peak_power_thresh),
                      over(signal->null_chisqr, p.gauss_null_chi_sq_thresh));
    case Kind::pulse:
      return over(signal->snr, signal->thresh);
    case Kind::triplet:
      return over(signal->peak_power, p.triplet_thresh);
  }
  return 0;
}

std::vector<Group> group_detections(std::span<const ResultFile> results) {
  std::vector<Footprint> footprints;
  std::vector<std::size_t> first{0};  // of each result's footprints
  for (const ResultFile& result : results) {
    for (const Signal& signal : result.findings.logged) footprints.push_back(footprint_of(result, signal));
    first.push_back(footprints.size());
  }

  Sets sets(footprints.size());
  for (std::size_t r = 0; r < results.size(); ++r) {
    for (std::size_t s = r; s < results.size(); ++s) {
      // Interference is everywhere in its workunit, and would swallow the real signals of a neighbour.
      if (results[r].findings.overflow != results[s].findings.overflow) continue;
      if (!touch(results[r].parameters, results[s].parameters)) continue;
      for (std::size_t a = first[r]; a < first[r + 1]; ++a) {
        for (std::size_t b = std::max(a + 1, first[s]); b < first[s + 1]; ++b) {
          if (neighbours(footprints[a], footprints[b])) sets.join(a, b);
        }
      }
    }
  }

  std::vector<Group> groups(footprints.size());
  for (std::size_t i = 0; i < footprints.size(); ++i) {
    Group& group = groups[sets.root(i)];
    group.detections.push_back(footprints[i].detection);
    group.interference = footprints[i].detection.result->findings.overflow;
  }
  std::erase_if(groups, [](const Group& group) { return group.detections.empty(); });
  sort_groups(groups);
  return groups;
}

}  // namespace mb
