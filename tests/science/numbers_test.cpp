#include <gtest/gtest.h>

#include <algorithm>
#include <numeric>

#include "science/chirp.hpp"
#include "science/smoothing.hpp"
#include "science/spectra.hpp"
#include "science/statistics.hpp"
#include "tests/science/noise.hpp"

namespace mb {
namespace {

using Precise = std::complex<double>;

Precise turn(long double turns) {
  return std::polar(1.0, 2 * std::numbers::pi * static_cast<double>(turns - std::floor(turns)));
}

std::vector<Precise> plain_dft(const std::vector<Precise>& in, int sign) {
  const int length = static_cast<int>(in.size());
  std::vector<Precise> out(length);
  for (int k = 0; k < length; ++k) {
    for (int n = 0; n < length; ++n) out[k] += in[n] * turn(static_cast<double>(sign * n * k) / length);
  }
  return out;
}

TEST(Statistics, LogTailIsThePoissonSumForWholeNumbers) {
  for (const int a : {1, 3, 31, 640}) {
    for (const double x : {a + 1.0, 2.0 * a + 20, 5000.0}) {
      long double term = 1;
      long double sum = 0;
      for (int k = 0; k < a; term *= x / ++k) sum += term;
      const auto expected = static_cast<double>(std::log(sum) - x);
      EXPECT_NEAR(log_tail(a, x), expected, 2e-7 * -expected) << a << " " << x;
    }
  }
  EXPECT_FLOAT_EQ(log_tail(0.5, 9), std::log(std::erfc(3.0)));
}

TEST(Statistics, InverseLogTailErrsAsTheStockApplicationDoes) {
  EXPECT_FLOAT_EQ(inverse_log_tail(-22, 3), 28.04581F);
  EXPECT_FLOAT_EQ(inverse_log_tail(-25, 5), 36.30303F);
  EXPECT_FLOAT_EQ(inverse_log_tail(-28, 4), 37.13373F);
  EXPECT_FLOAT_EQ(inverse_log_tail(-24, 96), 174.1578F);
  EXPECT_FLOAT_EQ(inverse_log_tail(-22, 5120), 5576.349F);
}

TEST(Statistics, SumsKeepSmallTermsBesideALargeOne) {
  std::vector<float> values(100'003, 1);
  values[5] = 1e9F;
  EXPECT_EQ(sum_of(values), 1e9 + 100'002);
  EXPECT_EQ(largest_of(values), 1e9F);
  values.back() = 2e9F;
  EXPECT_EQ(largest_of(values), 2e9F);
  EXPECT_EQ(largest_of({}), 0);
}

TEST(Chirp, HoldsItsPhaseToTheEndOfARealWorkunit) {
  constexpr double rate = -99.98765;
  constexpr long double sample_rate = 9765.625;
  constexpr int first = (1 << 20) - 1000;
  const std::vector<Sample> ones(1000, 1);
  std::vector<Sample> out(ones.size());
  chirp(ones, first, chirp_coefficient(rate, sample_rate), out.data());
  for (int i = 0; i < 1000; ++i) {
    const long double seconds = (first + i) / sample_rate;
    ASSERT_LT(std::abs(Precise(out[i]) - turn(static_cast<float>(rate) * seconds * seconds / 2)), 1e-6) << i;
  }

  std::vector<Sample> piece(21);
  chirp(std::span(ones).first(21), first + 7, chirp_coefficient(rate, sample_rate), piece.data());
  EXPECT_TRUE(std::equal(piece.begin(), piece.end(), out.begin() + 7));
}

TEST(Spectra, AreThePowersOfChirpedBlocks) {
  const std::vector<Sample> samples = test::noise_samples(8192, 1);
  Spectra spectra(samples, 100);
  for (const auto& [rate, length] : {std::pair(0.0, 8), {1.5, 8}, {1.5, 256}, {-0.25, 256}}) {
    spectra.select(rate, length);
    ASSERT_EQ(spectra.count(), 8192 / length);
    const int spectrum = spectra.count() - 3;
    std::vector<Precise> block;
    for (int n = spectrum * length; n < (spectrum + 1) * length; ++n) {
      block.push_back(Precise(samples[n]) * turn(rate * n * n / 2e4));
    }
    const std::vector<Precise> bins = plain_dft(block, 1);
    for (int k = 0; k < length; ++k) ASSERT_NEAR(spectra.powers(spectrum)[k], std::norm(bins[k]), 1e-5 * length);
    EXPECT_EQ(spectra.bin_over_time(5, 2, spectra.count() - 2)[spectrum - 2], spectra.powers(spectrum)[5]);
  }
}

TEST(Spectra, DoNotDependOnTheThreads) {
  const std::vector<Sample> samples = test::noise_samples(1 << 19, 3);
  Spectra alone(samples, 100);
  Spectra shared(samples, 100);
  shared.use_threads(4);
  for (const int length : {8, 16384, 131072}) {
    alone.select(0.01, length);
    shared.select(0.01, length);
    shared.powers(1);
    EXPECT_TRUE(std::ranges::equal(alone.powers(0, alone.count()), shared.powers(0, shared.count()))) << length;
  }
}

TEST(Spectra, DoNotDependOnWhatWasAskedBefore) {
  const std::vector<Sample> samples = test::noise_samples(16384, 2);
  Spectra fresh(samples, 100);
  Spectra used(samples, 100);
  used.select(2, 4096);
  used.powers(0, 4);
  for (Spectra* spectra : {&fresh, &used}) spectra->select(1, 64);
  used.powers(0, 256);
  EXPECT_TRUE(std::ranges::equal(fresh.powers(100), used.powers(100)));
}

TEST(Smoothing, DividesEachBinByItsLocalMean) {
  constexpr int chunk = 128;
  constexpr int boxcar = 32;
  std::vector<Sample> samples = test::noise_samples(2 * chunk, 3);
  test::add_tone(samples, 3, 0.3);
  const std::vector<Sample> raw = samples;
  smooth_baseline(samples, chunk, boxcar);

  for (const int start : {0, chunk}) {
    std::vector<Precise> bins = plain_dft({raw.begin() + start, raw.begin() + start + chunk}, 1);
    std::vector<double> powers(chunk);
    for (int q = 0; q < chunk; ++q) powers[q] = std::norm(bins[(q + chunk / 2) % chunk]);
    for (int q = 0; q < chunk; ++q) {
      const int first = q < boxcar / 2 ? 0 : q < chunk - boxcar / 2 ? q - boxcar / 2 + 1 : chunk - boxcar;
      const double mean = std::accumulate(powers.begin() + first, powers.begin() + first + boxcar, 0.0) / boxcar;
      bins[(q + chunk / 2) % chunk] /= std::sqrt(mean / 2) * chunk;
    }
    const std::vector<Precise> expected = plain_dft(bins, -1);
    for (int n = 0; n < chunk; ++n) ASSERT_LT(std::abs(Precise(samples[start + n]) - expected[n]), 1e-6) << n;
  }
}

TEST(Smoothing, LeavesASilentChunkSilent) {
  std::vector<Sample> samples(64);
  smooth_baseline(samples, 64, 8);
  EXPECT_EQ(samples, std::vector<Sample>(64));
}

}  // namespace
}  // namespace mb
