#pragma once

#include <cstddef>
#include <memory>
#include <new>
#include <vector>

#include "science/parameters.hpp"

struct fftwf_plan_s;

namespace mb {

template <class T>
struct VectorAligned {
  using value_type = T;
  static constexpr std::align_val_t alignment{64};

  VectorAligned() = default;
  template <class U>
  explicit VectorAligned(const VectorAligned<U>& /*other*/) {}
  T* allocate(std::size_t count) { return static_cast<T*>(::operator new(count * sizeof(T), alignment)); }
  void deallocate(T* memory, std::size_t /*count*/) { ::operator delete(memory, alignment); }
  bool operator==(const VectorAligned&) const = default;
};

/// The only kind of array that an Fft takes.
template <class T>
using AlignedVector = std::vector<T, VectorAligned<T>>;

/// Unscaled transforms of `count` consecutive blocks, by FFTW. Any thread may make or run one.
/// Plans are not timed, so they give the same bits in every run.
class Fft {
 public:
  /// The sign of the exponent. The search's spectra have `plus`.
  enum class Sign { minus = -1, plus = 1 };

  Fft(int length, int count, Sign sign);

  /// `in` and `out` must not overlap, and `in` is left undefined.
  void run(Sample* in, Sample* out) const;

 private:
  std::shared_ptr<fftwf_plan_s> plan_;
};

}  // namespace mb
