#pragma once

#include <array>

#include "science/vectorised.hpp"

namespace mb::cpu {

/// Unlike std::complex, it has no special cases to keep a loop from vectorising.
struct Complex {
  float re;
  float im;
};

INLINE Complex operator+(Complex a, Complex b) { return {a.re + b.re, a.im + b.im}; }
INLINE Complex operator-(Complex a, Complex b) { return {a.re - b.re, a.im - b.im}; }
INLINE Complex operator*(Complex a, Complex b) { return {a.re * b.re - a.im * b.im, a.re * b.im + a.im * b.re}; }

/// Sixteen complex numbers, laid out for vectors of any width.
struct alignas(64) Block {
  static constexpr int lanes = 16;

  INLINE Complex get(int lane) const { return {re[lane], im[lane]}; }
  INLINE void set(int lane, Complex value) {
    re[lane] = value.re;
    im[lane] = value.im;
  }

  std::array<float, lanes> re;
  std::array<float, lanes> im;
};

/// Turns by 0 to 7 sixteenths of a circle.
INLINE Complex turned(Complex a, int sixteenths) {
  constexpr std::array cosines{1.F, 0.92387953F, 0.70710678F, 0.38268343F};
  if (sixteenths >= 4) a = {-a.im, a.re};
  const int rest = sixteenths % 4;
  if (rest == 0) return a;
  if (rest == 2) return {(a.re - a.im) * cosines[2], (a.re + a.im) * cosines[2]};
  return a * Complex{cosines[rest], cosines[4 - rest]};
}

/// The Fourier transform, with a plus sign, of up to 16 numbers that lie `Stride` apart. It unrolls into registers.
template <int Length, int Stride = 1>
INLINE void small_dft(const Complex* in, Complex* out) {
  if constexpr (Length == 1) {
    *out = *in;
  } else {
    constexpr int half = Length / 2;
    small_dft<half, 2 * Stride>(in, out);
    small_dft<half, 2 * Stride>(in + Stride, out + half);
#pragma GCC unroll 8
    for (int k = 0; k < half; ++k) {
      const Complex even = out[k];
      const Complex odd = turned(out[k + half], 16 / Length * k);
      out[k] = even + odd;
      out[k + half] = even - odd;
    }
  }
}

}  // namespace mb::cpu
