#include "science/autocorrelations.hpp"

#include <algorithm>
#include <array>
#include <numbers>

#include "science/statistics.hpp"
#include "science/vectorised.hpp"

// Makhoul's method: the DCT-II of F powers comes from the Fourier transform of the even ones, rising, followed by
// the odd ones, falling. Those F real numbers are transformed as F/2 complex ones, Z, and element j of the DCT is
// then a fixed combination of Z[j] and its mirror Z[F/2 - j]. That is several times as fast as FFTW's own DCT.

namespace mb {
namespace {

using Turns = AutocorrelationFinder::Turns;
constexpr int run = 128;

VECTORISED void reorder(const float* powers, std::ptrdiff_t half, float* __restrict evens, float* __restrict odds) {
  for (std::ptrdiff_t i = 0; i < half; ++i) {
    evens[i] = powers[2 * i];
    odds[half - 1 - i] = powers[2 * i + 1];
  }
}

/// One turn for each place in a run, laid out for vectors.
struct RunTurns {
  RunTurns(std::span<const Turns> turns, Sample Turns::*which) {
    for (std::size_t i = 0; i < turns.size(); ++i) {
      re[i] = (turns[i].*which).real();
      im[i] = (turns[i].*which).imag();
    }
  }

  /// The real part of the product of turn i, another turn, and a number.
  INLINE float turn(int i, const Sample& other, float number_re, float number_im) const {
    return (re[i] * other.real() - im[i] * other.imag()) * number_re -
           (re[i] * other.imag() + im[i] * other.real()) * number_im;
  }

  std::array<float, run> re{};
  std::array<float, run> im{};
};

/// `z` has one element more than `squares`.
VECTORISED void square_cosine_terms(const float* z, std::span<const Turns> by_run, std::span<const Turns> in_run,
                                    float* __restrict squares) {
  const RunTurns once(in_run, &Turns::once);
  const RunTurns five_times(in_run, &Turns::five_times);
  const std::ptrdiff_t size = std::ssize(in_run);
  const float* mirrors = z + 2 * size * std::ssize(by_run);
  std::array<float, run> mirror_re;
  std::array<float, run> mirror_im;
  for (const Turns turns : by_run) {
    mirrors -= 2 * size;
    for (std::ptrdiff_t i = 0; i < size; ++i) {
      mirror_re[size - 1 - i] = mirrors[2 * i + 2];
      mirror_im[size - 1 - i] = mirrors[2 * i + 3];
    }
    for (int i = 0; i < size; ++i) {
      const float re = z[2 * i];
      const float im = z[2 * i + 1];
      const float term = (once.turn(i, turns.once, re + mirror_re[i], im - mirror_im[i]) +
                          five_times.turn(i, turns.five_times, im + mirror_im[i], mirror_re[i] - re)) /
                         2;
      squares[i] = term * term;
    }
    z += 2 * size;
    squares += size;
  }
}

Turns turns_of(int element, int fft_length) {
  const double angle = std::numbers::pi * element / (2 * fft_length);
  return {Sample(std::polar(1.0, angle)), Sample(std::polar(1.0, 5 * angle))};
}

}  // namespace

AutocorrelationFinder::AutocorrelationFinder(int fft_length)
    : AutocorrelationFinder(fft_length, std::bind_front(&Fft::run, Fft(fft_length / 2, 1, Fft::Sign::plus))) {}

AutocorrelationFinder::AutocorrelationFinder(int fft_length, Transform transform)
    : transform_(std::move(transform)), reordered_(fft_length / 2), transformed_(fft_length / 2 + 1) {
  const int size = std::min(run, fft_length / 2);
  for (int j = 0; j < size; ++j) in_run_.push_back(turns_of(j, fft_length));
  for (int j = 0; j < fft_length / 2; j += size) by_run_.push_back(turns_of(j, fft_length));
}

std::vector<Peak> AutocorrelationFinder::find(std::span<const float> spectrum, int count) {
  const std::ptrdiff_t half = std::ssize(reordered_);
  auto* reordered = reinterpret_cast<float*>(reordered_.data());
  reorder(spectrum.data(), half, reordered, reordered + half);
  transform_(reordered_.data(), transformed_.data());
  transformed_.back() = transformed_.front();
  const std::span squares(reordered, half);
  square_cosine_terms(reinterpret_cast<const float*>(transformed_.data()), by_run_, in_run_, squares.data());
  // The stock application divides the sum of half the terms by the whole length.
  return highest_peaks(squares, static_cast<float>(sum_of(squares) / spectrum.size()), count);
}

}  // namespace mb
