#include "science/plan.hpp"

#include <algorithm>
#include <limits>
#include <tuple>

#include "science/geometry.hpp"
#include "science/pulses.hpp"

namespace mb {
namespace {

/// How many beams the telescope sweeps, counted in pulse windows.
double pulse_spans(const Parameters& parameters) {
  return std::max(parameters.true_angle_range / beam_width(parameters), 1.0) * parameters.pulse_beams;
}

double shortest_pulse_fft(const Parameters& parameters) {
  return std::ceil(parameters.nsamples / (parameters.pulse_max * pulse_spans(parameters)));
}

double longest_pulse_fft(const Parameters& parameters) {
  return std::min<double>(std::floor(parameters.nsamples / (parameters.pulse_min * pulse_spans(parameters))),
                          parameters.pulse_fft_max);
}

/// Beyond this length a window is too short to hold a fold that could reach its limit.
double longest_useful_pulse_fft(const Parameters& parameters) {
  const double longest = longest_pulse_fft(parameters);
  std::vector<int> lengths = fft_lengths(parameters);
  std::ranges::reverse(lengths);
  for (const int length : lengths) {
    if (length > longest) continue;
    const int window = round_half_up(parameters.nsamples / static_cast<double>(length) / pulse_spans(parameters));
    const int elements = (window / 2 + 1) / 2;
    if (elements > 0 && fold_limit(parameters.pulse_thresh, 3, elements) <= window) return length;
  }
  return 0;
}

bool has_gaussians(const Parameters& parameters, int fft_length) {
  return drifts(parameters) && fft_length <= parameters.nsamples / parameters.gauss_pot_length;
}

/// The pairs with a rate of 0 or more, in file order.
std::vector<Pair> rising_pairs(const Parameters& parameters, double unit) {
  const double shortest = shortest_pulse_fft(parameters);
  const double longest = longest_useful_pulse_fft(parameters);
  const bool drifting = drifts(parameters);
  std::vector<Pair> pairs;
  for (const ChirpRange& range : parameters.chirps) {
    for (const int length : fft_lengths(parameters)) {
      if ((range.fft_len_flags & length) == 0) continue;
      const double step = chirp_step(parameters, length);
      const bool gaussians = has_gaussians(parameters, length);
      const bool foldable = shortest <= length && length <= longest;
      // Repeated addition, as in the stock application: a product could end the run one step apart.
      double rate = 0;
      for (int count = 0; rate <= range.limit; ++count, rate += step) {
        const bool pulses = foldable && (!drifting || (gaussians && count % 2 == 0));
        pairs.push_back({round_half_up(rate / unit), length, gaussians, pulses});
      }
    }
  }
  return pairs;
}

}  // namespace

double chirp_step(const Parameters& parameters, int fft_length) {
  const double fft_time = duration(parameters) / (parameters.nsamples / static_cast<double>(fft_length));
  const double beam_time = duration(parameters) / parameters.true_angle_range * beam_width(parameters);
  double search_time = fft_time;
  if (has_gaussians(parameters, fft_length)) {
    search_time = 2 * beam_time;
  } else if (fft_length <= longest_pulse_fft(parameters) &&
             fft_length <= parameters.nsamples / parameters.triplet_min) {
    search_time = std::min(beam_time, beam_width(parameters) / parameters.pot_min_slew);
  }
  return parameters.chirp_resolution / (search_time * fft_time);
}

Plan make_plan(const Parameters& parameters) {
  Plan plan{std::numeric_limits<double>::infinity(), {}};
  for (const int length : fft_lengths(parameters)) {
    plan.chirp_unit = std::min(plan.chirp_unit, chirp_step(parameters, length));
  }

  std::vector<Pair> rising = rising_pairs(parameters, plan.chirp_unit);
  const auto key = [](const Pair& pair) { return std::tuple(pair.chirp_index, pair.fft_length); };
  std::ranges::stable_sort(rising, {}, key);
  // Of equal pairs the last counts.
  const auto same = [&](const Pair& a, const Pair& b) { return key(a) == key(b); };
  rising.erase(rising.begin(), std::unique(rising.rbegin(), rising.rend(), same).base());

  plan.pairs.reserve(2 * rising.size());
  for (auto first = rising.begin(); first != rising.end();) {
    const int index = first->chirp_index;
    const auto end = std::find_if(first, rising.end(), [&](const Pair& pair) { return pair.chirp_index != index; });
    plan.pairs.insert(plan.pairs.end(), first, end);
    for (; first != end; ++first) {
      if (index != 0) plan.pairs.push_back({-index, first->fft_length, first->gaussians, first->pulses});
    }
  }
  return plan;
}

bool is_searched(const Parameters& parameters, const Pair& pair, Kind kind) {
  switch (kind) {
    case Kind::spike:
      return searches_spikes(parameters, pair.fft_length);
    case Kind::autocorr:
      return searches_autocorrelations(parameters, pair.fft_length);
    case Kind::gaussian:
      return pair.gaussians;
    case Kind::pulse:
      return pair.pulses;
    default:
      return searches_triplets(parameters, pair.fft_length);
  }
}

}  // namespace mb
