// Each detector against a plain version in doubles.

#include <gtest/gtest.h>

#include <algorithm>
#include <numeric>

#include "science/autocorrelations.hpp"
#include "science/gaussians.hpp"
#include "science/pulses.hpp"
#include "science/statistics.hpp"
#include "science/triplets.hpp"
#include "synthesis/standard.hpp"
#include "tests/science/noise.hpp"

namespace mb {
namespace {

using test::noise_powers;

double plain_mean(const std::vector<float>& values) {
  return std::accumulate(values.begin(), values.end(), 0.0) / values.size();
}

void expect_close(double actual, double expected, double relative = 1e-5) {
  EXPECT_NEAR(actual, expected, relative * std::abs(expected));
}

TEST(Spikes, SkipBin0ButCountItInTheMeanAndTakeOneOfEqualPowers) {
  const std::vector<Peak> spikes = find_spikes(std::vector<float>{40, 1, 12, 2, 12, 1, 4, 8}, 3);
  ASSERT_EQ(spikes.size(), 3U);
  EXPECT_EQ((std::array{spikes[0].index, spikes[1].index, spikes[2].index}), (std::array{2, 7, 6}));
  EXPECT_EQ((std::array{spikes[0].power, spikes[1].power, spikes[2].power}), (std::array{1.2F, 0.8F, 0.4F}));
  EXPECT_TRUE(find_spikes(std::vector<float>(8), 1).empty());
}

TEST(Autocorrelations, AreTheSquaredCosineTransform) {
  for (const int length : {4, 16, 256, 2048}) {
    SCOPED_TRACE(length);
    const std::vector<float> spectrum = noise_powers(length, length);
    std::vector<double> squares;
    for (int j = 0; j < length / 2; ++j) {
      double term = 0;
      for (int k = 0; k < length; ++k) term += spectrum[k] * std::cos(std::numbers::pi * j * (k + 0.5) / length);
      squares.push_back(term * term);
    }
    const double mean = std::accumulate(squares.begin(), squares.end(), 0.0) / length;
    const std::vector<Peak> peaks = AutocorrelationFinder(length).find(spectrum, length);
    ASSERT_GE(std::ssize(peaks), length / 2 - 2);
    EXPECT_EQ(peaks[0].index, std::max_element(squares.begin() + 1, squares.end()) - squares.begin());
    EXPECT_TRUE(std::ranges::is_sorted(peaks, std::greater(), &Peak::power));
    for (const Peak& peak : peaks) ASSERT_NEAR(peak.power, squares[peak.index] / mean, 2e-5) << peak.index;
  }
}

std::vector<Triplet> plain_triplets(const std::vector<float>& x, double threshold) {
  const double mean = plain_mean(x);
  const auto high = [&](float power) { return power >= threshold * mean; };
  const auto has_gap = [&](int first, int end) { return first < end && !std::all_of(&x[first], &x[end], high); };
  std::vector<Triplet> triplets;
  for (int a = 0; a < std::ssize(x); ++a) {
    for (int b = a + 1; b < std::ssize(x); ++b) {
      const int m = (a + b) / 2;
      if (!high(x[a]) || !high(x[b]) || !has_gap(a, m) || !has_gap(m + 1, b)) continue;
      float top = std::max(x[a], x[b]);
      for (int middle = m; middle <= m + (a + b) % 2; ++middle) {
        if (!high(x[middle])) continue;
        top = std::max(top, x[middle]);
        triplets.push_back({a, b, static_cast<float>(top / mean), static_cast<float>(mean)});
      }
    }
  }
  return triplets;
}

TEST(Triplets, MatchThePlainSearchInOrder) {
  std::size_t count = 0;
  for (unsigned seed = 0; seed < 200; ++seed) {
    SCOPED_TRACE(seed);
    const std::vector<float> window = noise_powers(16 + seed % 50, seed);
    const float threshold = 0.5F + seed % 4;
    const std::vector<Triplet> expected = plain_triplets(window, threshold);
    const std::vector<Triplet> found = find_triplets(window, threshold, 1'000'000);
    ASSERT_EQ(found.size(), expected.size());
    for (std::size_t i = 0; i < found.size(); ++i) {
      ASSERT_EQ(std::pair(found[i].first, found[i].last), std::pair(expected[i].first, expected[i].last));
      expect_close(found[i].peak_power, expected[i].peak_power);
      expect_close(found[i].mean_power, expected[i].mean_power);
    }
    EXPECT_EQ(find_triplets(window, threshold, 3).size(), std::min<std::size_t>(expected.size(), 3));
    count += found.size();
  }
  EXPECT_GT(count, 1000U);
}

TEST(Triplets, DoubtfulElementsServeAsPeaksAndAsGaps) {
  const auto finds = [](float peak, float gap, float doubt) {
    std::vector<float> window{30, gap, peak, gap, 30};
    window.resize(100);
    window.back() = 100 - static_cast<float>(sum_of(window));  // below the threshold, and makes the mean 1
    return !find_triplets(window, 11, 1, doubt).empty();
  };
  EXPECT_TRUE(finds(11.05F, 10.95F, 0));
  EXPECT_FALSE(finds(10.95F, 10, 0));
  EXPECT_FALSE(finds(12, 11.05F, 0));
  EXPECT_TRUE(finds(10.95F, 11.05F, 0.01F));
  EXPECT_FALSE(finds(10.8F, 10, 0.01F));
  EXPECT_FALSE(finds(12, 11.2F, 0.01F));
}

/// Before the gate is set, or after.
std::vector<Gaussian> plain_gaussians(const Parameters& p, const std::vector<float>& v, int summed, bool gated) {
  const double sigma = p.beam_width / 2.35482 / (p.true_angle_range / 64);
  const int r = static_cast<int>(std::lround(sigma));
  const auto weight = [&](int d) { return std::exp(-0.693 * d * d / (sigma * sigma)); };
  const auto peak_and_floor = [&](int offset) {
    std::vector<float> outside;
    for (int i = 0; i < 64; ++i) {
      if (std::abs(i - offset) > 2 * r) outside.push_back(v[i]);
    }
    const double floor = plain_mean(outside);
    double excess = 0;
    double weights = 0;
    for (int d = -r; d <= r; ++d) {
      excess += (v[offset + d] - floor) * weight(d);
      weights += weight(d);
    }
    return std::pair(excess / weights, floor);
  };
  if (std::ranges::max(v) <= p.gauss_power_thresh) return {};
  if (gated) {
    std::vector<double> trailing(64);
    for (int i = 0; i < 64; ++i) trailing[i] = std::accumulate(&v[std::max(i - r + 1, 0)], &v[i] + 1, 0.0);
    const auto end = static_cast<int>(std::ranges::max_element(trailing) - trailing.begin());
    const auto [peak, floor] = peak_and_floor(std::clamp(end - r / 2, r, 63 - r));
    if (peak < floor * p.gauss_peak_power_thresh / 6) return {};
  }
  std::vector<Gaussian> fits;
  for (int offset = r; offset < 64 - r; ++offset) {
    const auto [peak, floor] = peak_and_floor(offset);
    if (peak < (gated ? floor * p.gauss_peak_power_thresh / 3 : 0)) continue;
    gated = true;
    Gaussian fit{offset, static_cast<float>(peak), static_cast<float>(floor)};
    for (int i = 0; i < 64; ++i) {
      const double model = 1 + peak / floor * weight(i - offset);
      const double noise = (2 * std::sqrt(model - 1) + 1) * 64 / summed;
      fit.chisqr += std::pow(v[i] / floor - model, 2) / noise;
      fit.null_chisqr += std::pow(v[i] / floor - 1, 2) / noise;
    }
    fit.logged = peak >= floor * p.gauss_peak_power_thresh && fit.null_chisqr >= p.gauss_null_chi_sq_thresh;
    if (fit.chisqr <= p.gauss_chi_sq_thresh) fits.push_back(fit);
  }
  return fits;
}

TEST(Gaussians, MatchThePlainSearchWithAndWithoutTheGate) {
  std::array<int, 2> by_logged{};
  for (unsigned seed = 0; seed < 300; ++seed) {
    SCOPED_TRACE(seed);
    Parameters p = standard_parameters(standard_samples, seed % 5 == 0 ? 0.25 : 0.42);
    p.gauss_peak_power_thresh = 2;
    p.gauss_null_chi_sq_thresh = 1.3;
    const GaussianModel model(p);
    const int summed = seed % 3 == 0 ? 2 : 1;
    std::vector<float> series = noise_powers(64 * summed, seed);
    for (int s = 0; s < 64 * summed; ++s) series[s] += seed % 6 * model.weights[std::abs(s / summed - int(seed % 64))];
    const std::vector<float> profile = gaussian_profile(sum_over_time(series, 1, 64), 1, 0);

    bool gate_set = seed % 4 != 0;
    const std::vector<Gaussian> expected = plain_gaussians(p, profile, summed, gate_set);
    const std::vector<Gaussian> found = find_gaussians(model, profile, summed, gate_set);
    ASSERT_EQ(found.size(), expected.size());
    EXPECT_TRUE(gate_set || found.empty());
    for (std::size_t i = 0; i < found.size(); ++i) {
      EXPECT_EQ(found[i].offset, expected[i].offset);
      EXPECT_EQ(found[i].logged, expected[i].logged);
      EXPECT_NEAR(found[i].peak, expected[i].peak, 1e-5);
      expect_close(found[i].floor, expected[i].floor);
      expect_close(found[i].chisqr, expected[i].chisqr, 3e-4);
      expect_close(found[i].null_chisqr, expected[i].null_chisqr, 3e-4);
      EXPECT_EQ(fit_gaussian(model, profile, summed, found[i].offset).chisqr, found[i].chisqr);
      ++by_logged[found[i].logged ? 1 : 0];
    }
  }
  EXPECT_GT(std::ranges::min(by_logged), 50);
}

TEST(Gaussians, ProfilesSumWholeStepsOfOneBin) {
  const std::vector<float> spectra{1, 10, 2, 20, 3, 30, 4, 60, 1000, 1000};  // the fifth spectrum is left over
  const std::vector<float> sums = sum_over_time(spectra, 2, 2);
  EXPECT_EQ(sums, (std::vector<float>{3, 30, 7, 90}));
  EXPECT_EQ(gaussian_profile(sums, 2, 1), (std::vector<float>{0.5, 1.5}));
  EXPECT_EQ(sum_over_time(spectra, 2, 4), std::vector(spectra.begin(), spectra.end() - 2));
}

TEST(Gaussians, ScoreIsZeroOnBothCutsAndRisesWithABetterFit) {
  const GaussianModel model(standard_parameters(standard_samples, drifting_angle_range));
  EXPECT_NEAR(model.score(1.42, 2.25), 0, 1e-5);
  EXPECT_NEAR(model.score(1.2, 2.25), log_tail(31, 38.4) - log_tail(31, 45.44), 1e-5);
  EXPECT_NEAR(model.score(1.42, 3), log_tail(31.5, 72) - log_tail(31.5, 96), 1e-5);
  EXPECT_EQ(model.score(0.5, 3), model.score(1, 3));
}

struct PlainFold {
  int chain;
  double period;
  std::vector<double> sums;
  double peak_power, snr, thresh, excess;
};

/// Those that pass the display threshold, in search order.
std::vector<PlainFold> plain_folds(const Parameters& p, const std::vector<float>& x) {
  const int length = static_cast<int>(x.size());
  const double mean = plain_mean(x);
  std::vector<PlainFold> folds;
  int chain = 0;
  for (const auto& [n, from, beyond] : {std::tuple(3, 2 * length / 3, length / 2),
                                        {4, 3 * length / 4, 3 * length / 5},
                                        {5, 4 * length / 5, 4 * length / 6}}) {
    for (int span = from; span > beyond; --span, ++chain) {
      double period = span / (n - 1.0);
      std::vector<double> f(static_cast<int>(period));
      for (int i = 0; i < std::ssize(f); ++i) {
        for (int m = 0; m < n; ++m) f[i] += x.at(i + std::lround(m * period));
      }
      for (int level = 0, adds = n; level < std::max(1, std::ilogb(length) - 3); ++level, adds *= 2, period /= 2) {
        const double limit = inverse_log_tail(-p.pulse_thresh - std::log(f.size()), adds);
        const double height = std::ranges::max(f) / adds / mean;
        if (height * adds > (limit - adds) * p.pulse_display_thresh + adds) {
          folds.push_back({chain, period, f, height - 1, (height - 1) * std::sqrt(adds),
                           (limit / adds - 1) * std::sqrt(adds), height - limit / adds});
        }
        for (std::size_t i = 0; i < f.size() / 2; ++i) f[i] += f[i + (f.size() + 1) / 2];
        f.resize(f.size() / 2);
      }
    }
  }
  return folds;
}

void expect_same(const Pulse& pulse, const PlainFold& fold, int pot_length) {
  expect_close(pulse.period, fold.period, 1e-12);
  expect_close(pulse.peak_power, fold.peak_power);
  expect_close(pulse.snr, fold.snr);
  expect_close(pulse.thresh, fold.thresh);
  ASSERT_EQ(pulse.profile_length, std::ssize(fold.sums));
  ASSERT_EQ(std::ssize(pulse.profile), pulse.profile_length < pot_length ? pulse.profile_length : 0);
  const auto [lowest, highest] = std::ranges::minmax(fold.sums);
  for (std::size_t i = 0; i < pulse.profile.size(); ++i) {
    EXPECT_NEAR(pulse.profile[i] + 0.5, (fold.sums[i] - lowest) * 255 / (highest - lowest), 0.501);
  }
}

TEST(Pulses, MatchThePlainSearchWhateverTheBar) {
  Parameters p = standard_parameters(standard_samples, tracking_angle_range);
  p.pulse_thresh = 12;
  p.pulse_pot_length = 20;
  int logged = 0;
  int logged_is_not_best = 0;
  for (unsigned seed = 0; seed < 120; ++seed) {
    SCOPED_TRACE(seed);
    const int length = 16 + 3 * static_cast<int>(seed);
    std::vector<float> window = noise_powers(length, seed);
    for (int i = 2; i < length; i += 4 + seed % 29) window[i] += seed % 4 * 4;
    if (seed % 3 == 0) window[1] += 150;
    const std::vector<PlainFold> folds = plain_folds(p, window);
    const PulseFinder finder(p, length);
    const WindowPulses found = finder.find(window, {}, 0);
    ASSERT_EQ(found.best.has_value(), !folds.empty());
    if (folds.empty()) continue;

    const auto best = std::ranges::max_element(folds, {}, [](const PlainFold& fold) { return fold.snr / fold.thresh; });
    expect_same(*found.best, *best, p.pulse_pot_length);
    expect_same(finder.find(window, {}, found.best->score()).best.value(), *best, p.pulse_pot_length);
    expect_same(finder.find(window, {best->chain, best->chain}, 0).best.value(), *best, p.pulse_pot_length);

    const auto strongest = std::ranges::max_element(folds, {}, &PlainFold::excess);
    ASSERT_EQ(found.logged.has_value(), strongest->excess > 0);
    if (!found.logged) continue;
    expect_same(*found.logged, *strongest, p.pulse_pot_length);
    expect_same(finder.find(window, {}, INFINITY).logged.value(), *strongest, p.pulse_pot_length);
    ++logged;
    logged_is_not_best += strongest != best ? 1 : 0;
  }
  EXPECT_GT(logged, 20);
  EXPECT_GT(logged_is_not_best, 0);
}

TEST(Pulses, TheLeastSumIsBelowEveryLimitOfItsLevel) {
  const Parameters p = standard_parameters(standard_samples, tracking_angle_range);
  for (const int length : {16, 117, 1870, 32768}) {
    const FoldLayout layout{length};
    const PulseFinder finder(p, length);
    for (int number = 0; number < layout.chain_count(); number += 1 + length / 500) {
      const Chain chain = layout.chain(number);
      for (int level = 0; level < layout.levels(); ++level) {
        ASSERT_LT(finder.least_sum(chain.n, level, 1),
                  fold_limit(p.pulse_thresh, chain.n << level, chain.elements(level)));
      }
    }
  }
}

TEST(Detectors, FindNothingInSilence) {
  const Parameters p = standard_parameters(standard_samples, drifting_angle_range);
  const std::vector<float> silence(64);
  bool gate_set = false;
  EXPECT_TRUE(AutocorrelationFinder(64).find(silence, 1).empty());
  EXPECT_TRUE(find_gaussians(GaussianModel(p), gaussian_profile(silence, 1, 0), 1, gate_set).empty());
  EXPECT_FALSE(gate_set);
  EXPECT_TRUE(find_triplets(silence, 9, 30).empty());
  EXPECT_FALSE(PulseFinder(p, 64).find(silence, {}, 0).best);
}

}  // namespace
}  // namespace mb
