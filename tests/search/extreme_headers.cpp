#include "tests/search/extreme_headers.hpp"

#include <fmt/core.h>

#include <random>

#include "synthesis/recipe.hpp"
#include "tests/support/text.hpp"

namespace mb::test {
namespace {

struct Extremes {
  const char* element;
  std::vector<double> values;
};

const std::vector<Extremes> extremes{{"true_angle_range", {0, 1e-9, 0.03, 0.06, 0.1, 3600}},
                                     {"beam_width", {1e-6, 360}},
                                     {"center_freq", {1e-6, 1e7}},
                                     {"sample_rate", {1, 1e9}},
                                     {"center", {1, 1e13}},
                                     {"ifft_len", {3, 1 << 20}},
                                     {"analysis_fft_lengths", {2, 8, 4096, 8190}},
                                     {"bsmooth_chunk_size", {2, 1024}},
                                     {"bsmooth_boxcar_length", {2, 3, 4096}},
                                     {"max_signals", {1}},
                                     {"spike_thresh", {1, 1e6}},
                                     {"spikes_per_spectrum", {0, 64}},
                                     {"autocorr_thresh", {1, 1e6}},
                                     {"autocorr_per_spectrum", {0, 64}},
                                     {"autocorr_fftlen", {0, 16, 4096}},
                                     {"gauss_null_chi_sq_thresh", {0, 1e-9, 1e6}},
                                     {"gauss_chi_sq_thresh", {0.01, 1e6}},
                                     {"gauss_power_thresh", {0.01, 1e6}},
                                     {"gauss_peak_power_thresh", {0.01, 1e6}},
                                     {"gauss_pot_length", {8, 9, 100, 256}},
                                     {"pulse_thresh", {1, 1e6}},
                                     {"pulse_display_thresh", {0.01, 1}},
                                     {"pulse_min", {8, 128}},
                                     {"pulse_max", {16, 131072}},
                                     {"pulse_fft_max", {0, 2}},
                                     {"pulse_pot_length", {0, 131072}},
                                     {"pulse_beams", {0.1, 0.7, 3, 100}},
                                     {"triplet_thresh", {1.5, 1e6}},
                                     {"triplet_min", {1, 1 << 25}},
                                     {"triplet_max", {0, 5}},
                                     {"pot_overlap_factor", {0, 0.95}},
                                     {"pot_t_offset", {0, 0.3, 100}},
                                     {"pot_min_slew", {0, 1e-9, 1e6}},
                                     {"pot_max_slew", {0, 1e6}}};

}  // namespace

std::vector<ExtremeWorkunit> extreme_workunits(int tries, std::uint32_t fft_len_flags) {
  Recipe recipe{standard_parameters(4096, drifting_angle_range)};
  recipe.parameters.chirps = {{0, fft_len_flags}};
  recipe.parameters.max_signals = 100;
  const std::string clean = make_workunit(recipe);
  std::mt19937 random(1);
  std::vector<ExtremeWorkunit> accepted;
  for (int round = 0; round < tries; ++round) {
    std::string text = clean;
    std::string changes;
    for (int i = 0; i < 6; ++i) {
      const Extremes& choice = extremes[random() % extremes.size()];
      const std::string value = fmt::format("{}", choice.values[random() % choice.values.size()]);
      text = with_value(text, choice.element, value);
      changes += fmt::format("{}={} ", choice.element, value);
    }
    refusal_of([&] { accepted.push_back({changes, parse_workunit(text)}); });
  }
  return accepted;
}

}  // namespace mb::test
