#pragma once

#include <array>
#include <span>
#include <vector>

#include "cpu/pair_powers.hpp"
#include "science/geometry.hpp"

namespace mb::cpu {

/// One window of one bin.
struct WindowPlace {
  int window = 0;
  int bin = 0;
};

/// Windows side by side. A pair's windows are numbered with the bin running fastest, and a strip holds 32 in a row.
class WindowStrip {
 public:
  static constexpr int lanes = 32;
  template <class T>
  struct alignas(64) Row : std::array<T, lanes> {};

  static int count(const Windows& windows, int fft_length);

  /// Throws TooFaint.
  void gather(const PairPowers& pair, const Windows& windows, int strip);

  std::span<const Row<float>> rows() const { return rows_; }
  /// 0 in the lanes that are not searched.
  const Row<float>& means() const { return means_; }
  /// For all lanes; see Precision.
  float margin() const { return margin_; }
  WindowPlace place(int lane) const { return {(first_ + lane) / fft_length_, (first_ + lane) % fft_length_}; }
  /// Valid until the next call.
  std::span<const float> window(int lane);
  /// How many elements of each window reach so many of its means.
  Row<int> count_reaching(float means) const;

 private:
  std::vector<Row<float>> rows_;
  std::vector<float> window_;
  Row<float> means_{};
  float margin_ = 0;
  int first_ = 0;
  int fft_length_ = 1;
};

}  // namespace mb::cpu
