// Times each kernel on noise, on the first OpenCL device, at the bars of a search's middle.
// Its counters are microseconds on the device for one pair of 1,048,576 samples.

#include <benchmark/benchmark.h>
#include <fmt/core.h>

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

void time_kernels(benchmark::State& state, Tuning tuning, double angle_range, int fft_length) {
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

void register_all() {
  const std::pair<const char*, Tuning> shapes[]{{"default", {}},
                                                {"portable", {.portable = true}},
                                                {"full", {.precision = Precision::full}},
                                                {"clfft", {.fft = FftSource::clfft}}};
  for (const auto& [shape, tuning] : shapes) {
    for (const double angle_range : {tracking_angle_range, drifting_angle_range}) {
      for (int length = 8; length <= standard_samples / 8; length *= 2) {
        const char* motion = angle_range == tracking_angle_range ? "tracking" : "drifting";
        const std::string name = fmt::format("{}/{}/{}", shape, motion, length);
        // NOLINTNEXTLINE(clang-analyzer-cplusplus.NewDeleteLeaks): the library owns what it registers
        benchmark::RegisterBenchmark(name.c_str(), time_kernels, tuning, angle_range, length)
            ->UseRealTime()
            ->Unit(benchmark::kMillisecond);
      }
    }
  }
}

}  // namespace
}  // namespace mb

int main(int argc, char** argv) {
  benchmark::Initialize(&argc, argv);
  if (benchmark::ReportUnrecognizedArguments(argc, argv)) return 2;
  mb::register_all();
  benchmark::RunSpecifiedBenchmarks();
}
