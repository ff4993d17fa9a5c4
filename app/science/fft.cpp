#include "science/fft.hpp"

#include <fftw3.h>

#include <mutex>

namespace mb {
namespace {

/// FFTW's planner is one global object.
std::unique_lock<std::mutex> lock_planner() {
  static std::mutex mutex;
  return std::unique_lock(mutex);
}

fftwf_complex* as_fftw(Sample* samples) { return reinterpret_cast<fftwf_complex*>(samples); }

void destroy(fftwf_plan plan) {
  const auto lock = lock_planner();
  fftwf_destroy_plan(plan);
}

}  // namespace

Fft::Fft(int length, int count, Sign sign) {
  AlignedVector<Sample> in(static_cast<std::size_t>(length) * count);
  AlignedVector<Sample> out(in.size());
  constexpr unsigned flags = FFTW_DESTROY_INPUT | FFTW_ESTIMATE;
  auto lock = lock_planner();
  fftwf_plan plan = fftwf_plan_many_dft(1, &length, count, as_fftw(in.data()), nullptr, 1, length, as_fftw(out.data()),
                                        nullptr, 1, length, static_cast<int>(sign), flags);
  // What the planner learned would change later plans.
  fftwf_forget_wisdom();
  lock.unlock();
  plan_.reset(plan, destroy);
}

void Fft::run(Sample* in, Sample* out) const { fftwf_execute_dft(plan_.get(), as_fftw(in), as_fftw(out)); }

}  // namespace mb
