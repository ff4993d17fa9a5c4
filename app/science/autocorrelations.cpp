#include "science/autocorrelations.hpp"

#include <numbers>

#include "science/statistics.hpp"
#include "science/vectorised.hpp"

// Makhoul's method: the DCT-II of F powers comes from the Fourier transform of the even ones, rising, followed by
// the odd ones, falling. Those F real numbers are transformed as F/2 complex ones, Z, and element j of the DCT is
// then a fixed combination of Z[j] and its mirror Z[F/2 - j]. That is several times as fast as FFTW's own DCT.

namespace mb {
namespace {

VECTORISED void reorder(std::span<const float> powers, float* __restrict out) {
  const int length = static_cast<int>(powers.size());
  for (int i = 0; i < length / 2; ++i) out[i] = powers[2 * i];
  for (int i = 0; i < length / 2; ++i) out[length - 1 - i] = powers[2 * i + 1];
}

float real_of_product(const Sample& a, const Sample& b) { return a.real() * b.real() - a.imag() * b.imag(); }

VECTORISED void square_cosine_terms(const Sample* z, const Sample* own, const Sample* mirror, int count,
                                    float* __restrict squares) {
  for (int j = 0; j < count; ++j) {
    const float term = real_of_product(z[j], own[j]) + real_of_product(z[count - j], mirror[j]);
    squares[j] = term * term;
  }
}

}  // namespace

AutocorrelationFinder::AutocorrelationFinder(int fft_length)
    : AutocorrelationFinder(fft_length, std::bind_front(&Fft::run, Fft(fft_length / 2, 1, Fft::Sign::plus))) {}

AutocorrelationFinder::AutocorrelationFinder(int fft_length, Transform transform)
    : transform_(std::move(transform)),
      reordered_(fft_length / 2),
      transformed_(fft_length / 2 + 1),
      own_factors_(fft_length / 2),
      mirror_factors_(fft_length / 2),
      squares_(fft_length / 2) {
  for (int j = 0; j < fft_length / 2; ++j) {
    const std::complex<double> shift = std::polar(1.0, std::numbers::pi * j / (2 * fft_length));
    const std::complex<double> odd = std::complex<double>(0, -1) * (shift * shift) * (shift * shift);
    own_factors_[j] = shift * (1.0 + odd) / 2.0;
    mirror_factors_[j] = std::conj(shift * (1.0 - odd) / 2.0);
  }
}

std::vector<Peak> AutocorrelationFinder::find(std::span<const float> spectrum, int count) {
  reorder(spectrum, reinterpret_cast<float*>(reordered_.data()));
  transform_(reordered_.data(), transformed_.data());
  transformed_.back() = transformed_.front();
  square_cosine_terms(transformed_.data(), own_factors_.data(), mirror_factors_.data(),
                      static_cast<int>(squares_.size()), squares_.data());
  // The stock application divides the sum of half the terms by the whole length.
  return highest_peaks(squares_, static_cast<float>(sum_of(squares_) / spectrum.size()), count);
}

}  // namespace mb
