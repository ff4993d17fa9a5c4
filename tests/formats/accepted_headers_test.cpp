#include <fmt/core.h>
#include <gtest/gtest.h>

#include <random>

#include "cpu/cpu_engine.hpp"
#include "formats/result.hpp"
#include "formats/workunit.hpp"
#include "search/search.hpp"
#include "synthesis/recipe.hpp"
#include "tests/support/text.hpp"

namespace mb {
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

TEST(HeaderLimits, WhateverIsAcceptedCanBeSearched) {
  Recipe recipe{standard_parameters(4096, drifting_angle_range)};
  recipe.parameters.chirps = {{0, 8190}};
  recipe.parameters.max_signals = 100;
  const std::string clean = make_workunit(recipe);
  const std::unique_ptr<Engine> engine = make_cpu_engine(1);
  std::mt19937 random(1);
  int searched = 0;
  for (int round = 0; round < 600; ++round) {
    std::string text = clean;
    std::string changes;
    for (int i = 0; i < 6; ++i) {
      const Extremes& choice = extremes[random() % extremes.size()];
      const std::string value = fmt::format("{}", choice.values[random() % choice.values.size()]);
      text = test::with_value(text, choice.element, value);
      changes += fmt::format("{}={} ", choice.element, value);
    }
    SCOPED_TRACE(changes);
    Workunit workunit;
    if (test::refusal_of([&] { workunit = parse_workunit(text); }) != "accepted") continue;
    Brake brake;
    EXPECT_NO_THROW({
      const Subject subject = prepare(workunit.parameters, workunit.samples);
      const SearchOutcome outcome = search(
          subject, {}, *engine, brake, [](auto&&...) {}, [](auto&&...) {});
      // The reader refuses numbers that are not finite.
      parse_result(format_result(workunit.header, outcome.findings));
    });
    ++searched;
  }
  EXPECT_GT(searched, 300);
}

}  // namespace
}  // namespace mb
