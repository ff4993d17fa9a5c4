// Times each kernel on noise, on the first OpenCL device, at the bars of a search's middle.
// Its counters are microseconds on the device for one pair of 1,048,576 samples.

#include <benchmark/benchmark.h>

#include <algorithm>

#include "config/user_folders.hpp"
#include "opencl/opencl_screen.hpp"
#include "synthesis/recipe.hpp"

namespace mb {
namespace {

/// A standard workunit of noise, with only the first pairs of one FFT length.
Subject subject_of(double angle_range, int fft_length, std::size_t most_pairs) {
  static const std::vector<Sample> noise = synthesise({.parameters = standard_parameters(standard_samples, 0)});
  const Parameters parameters = standard_parameters(standard_samples, angle_range);
  Plan plan = make_plan(parameters);
  std::erase_if(plan.pairs, [&](const Pair& pair) { return pair.fft_length != fft_length || pair.chirp_index == 0; });
  plan.pairs.resize(std::min(plan.pairs.size(), most_pairs));
  return {parameters, noise, plan};
}

void kernels(benchmark::State& state, Tuning tuning, double angle_range) {
  const int fft_length = static_cast<int>(state.range());
  const DeviceInfo device = list_devices().at(0);
  tuning.cache_folder = user_cache_folder();
  tuning.time_every_launch = true;
  tuning.two_queues = false;  // or each kernel's time would include waiting for the other queue
  Gpu gpu(device, tuning, [](int, const std::string&) {});
  const Subject subject = subject_of(angle_range, fft_length, device.is_gpu ? 512 : 2);
  Brake brake;
  OpenClScreen screen(gpu, subject, gpu.tuning.precision, tuning.fft, brake);
  const Slab slab{0, static_cast<int>(subject.plan.pairs.size())};
  const Bars bars{23, 17, -1, 0.95F, INFINITY};
  screen.screen(slab, bars);
  for (auto& [kernel, pace] : gpu.paces) pace.total_ms = 0;

  for ([[maybe_unused]] auto iteration : state) benchmark::DoNotOptimize(screen.screen(slab, bars));
  for (const auto& [kernel, pace] : gpu.paces) {
    if (kernel.second != fft_length || pace.total_ms == 0) continue;
    state.counters[kernel.first] = {1e3 * pace.total_ms / slab.end, benchmark::Counter::kAvgIterations};
  }
  state.SetItemsProcessed(state.iterations() * slab.end);
}

void every_length(benchmark::internal::Benchmark* benchmark) {
  benchmark->RangeMultiplier(2)->Range(8, standard_samples / 8)->UseRealTime()->Unit(benchmark::kMillisecond);
}

BENCHMARK_CAPTURE(kernels, default_tracking, Tuning{}, tracking_angle_range)->Apply(every_length);
BENCHMARK_CAPTURE(kernels, default_drifting, Tuning{}, drifting_angle_range)->Apply(every_length);
BENCHMARK_CAPTURE(kernels, portable_tracking, Tuning{.portable = true}, tracking_angle_range)->Apply(every_length);
BENCHMARK_CAPTURE(kernels, portable_drifting, Tuning{.portable = true}, drifting_angle_range)->Apply(every_length);
BENCHMARK_CAPTURE(kernels, full_drifting, Tuning{.precision = Precision::full}, drifting_angle_range)
    ->Apply(every_length);
BENCHMARK_CAPTURE(kernels, clfft_drifting, Tuning{.fft = FftSource::clfft}, drifting_angle_range)->Apply(every_length);

}  // namespace
}  // namespace mb

BENCHMARK_MAIN();
