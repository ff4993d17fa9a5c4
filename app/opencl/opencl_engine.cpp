#include "opencl/opencl_engine.hpp"

#include <fmt/core.h>

#include "opencl/canaries.hpp"
#include "opencl/self_test.hpp"
#include "search/audits.hpp"
#include "search/watchdog.hpp"

namespace mb {
namespace {

constexpr std::size_t least_local_memory = 32 << 10;
constexpr int least_group_size = 256;
constexpr int least_buffer_mib = 4;

/// A driver may compile all of a workunit's programs, one after the other, before any call returns.
double patience_of(const Tuning& tuning) { return 20 * tuning.hang_seconds; }

/// A screen whose programs have passed their self-tests, with its canaries.
class TestedScreen : public Screen {
 public:
  TestedScreen(Gpu& gpu, Verdicts& verdicts, const Subject& subject, Precision precision, FftSource fft,
               std::uint64_t seed, Brake& brake)
      : verdicts_(verdicts),
        fft_(fft),
        brake_(brake),
        shapes_(decoy_shapes(subject, gpu)),
        canaries_(shapes_, seed),
        screen_(gpu, subject, precision, fft, brake) {
    verdicts_.require_passes(shapes_, fft_, brake_);
    canaries_.open(gpu, precision, fft, brake);
  }

  Screening screen(Slab slab, const Bars& bars) override {
    Screening screening = screen_.screen(slab, bars);
    // It may have built programs of full precision.
    translating_errors([&] { verdicts_.require_passes(shapes_, fft_, brake_); });
    return screening;
  }
  bool couples_rates() const override { return screen_.couples_rates(); }
  bool is_on_device() const override { return true; }
  void check_canaries() override {
    translating_errors([&] { canaries_.check(); });
  }

 private:
  Verdicts& verdicts_;
  FftSource fft_;
  Brake& brake_;
  std::map<int, DecoyShape> shapes_;
  Canaries canaries_;
  OpenClScreen screen_;
};

class OpenClEngine : public Engine {
 public:
  OpenClEngine(const DeviceInfo& device, const Tuning& tuning, Notes notes)
      : gpu_(std::make_unique<Gpu>(device, tuning, std::move(notes))), verdicts_(*gpu_) {}
  OpenClEngine(const OpenClEngine&) = delete;
  OpenClEngine& operator=(const OpenClEngine&) = delete;

  ~OpenClEngine() override {
    // Whatever the driver does now, the work is done.
    Brake unused;
    const double seconds = gpu_->tuning.hang_seconds;
    ends_in_time([gpu = gpu_.release()] { delete gpu; }, unused, seconds);
  }

  std::string name() const override { return gpu_->info.name; }

  std::string features() const override {
    const Tuning& tuning = gpu_->tuning;
    const char* precision = std::array{"half", "mixed", "full"}[static_cast<int>(tuning.precision)];
    return fmt::format("OpenCL{} {} FFTW", tuning.signals_on_gpu ? " signals_on_gpu" : "",
                       tuning.fft == FftSource::fused ? fmt::format("fused_fft {}_precision", precision) : "clFFT");
  }

  std::unique_ptr<Screen> open(const Subject& subject, Caution caution, Brake& brake) override {
    const FftSource fft = caution == Caution::independent_fft ? FftSource::clfft : gpu_->tuning.fft;
    const Precision precision = caution == Caution::none ? gpu_->tuning.precision : Precision::full;
    gpu_->used_programs.clear();
    const std::uint64_t seed = seed_of(subject) + openings_++;
    return translating_errors(
        [&] { return std::make_unique<TestedScreen>(*gpu_, verdicts_, subject, precision, fft, seed, brake); });
  }

  void recover() override {
    gpu_->programs->forget_failures();
    // A launch that was given up may still write into the old buffers.
    gpu_->scratch.reset(static_cast<std::size_t>(gpu_->tuning.buffer_mib) << 20);
  }

  bool use_less_memory() override {
    int& mib = gpu_->tuning.buffer_mib;
    if (mib <= least_buffer_mib) return false;
    mib = std::max(mib / 2, least_buffer_mib);
    return true;
  }

  double patience() const override { return patience_of(gpu_->tuning); }

  std::vector<SelfTestRow> self_test(const Subject& subject, double stress_seconds, Brake& brake) override {
    return run_self_test(*gpu_, verdicts_, subject, stress_seconds, brake);
  }

  std::vector<std::string> profile() const override {
    std::vector<std::string> lines{
        fmt::format("{:<26}{:>8}{:>10}{:>11}{:>12}", "kernel", "fft_len", "launches", "total ms", "longest ms")};
    for (const auto& [kernel, pace] : gpu_->paces) {
      if (pace.launches == 0) continue;
      lines.push_back(fmt::format("{:<26}{:>8}{:>10}{:>11.2f}{:>12.2f}", kernel.first, kernel.second, pace.launches,
                                  pace.total_ms, pace.longest_ms));
    }
    lines.push_back(fmt::format("Self-tests run: {}", verdicts_.trials()));
    return lines;
  }

 private:
  std::unique_ptr<Gpu> gpu_;
  Verdicts verdicts_;
  int openings_ = 0;
};

}  // namespace

std::unique_ptr<Engine> make_opencl_engine(const DeviceInfo& device, const Tuning& tuning, Notes notes) {
  if (device.local_memory < least_local_memory || device.max_group_size < least_group_size) {
    throw DeviceUnusable(fmt::format("{} is too small: the search needs {} KiB of local memory and work-groups of {}",
                                     device.name, least_local_memory >> 10, least_group_size));
  }
  try {
    const auto engine = std::make_shared<std::unique_ptr<Engine>>();
    const auto open = [engine, device, tuning, to = std::move(notes)] {
      *engine = translating_errors([&] { return std::make_unique<OpenClEngine>(device, tuning, to); });
    };
    if (Brake unused; !ends_in_time(open, unused, patience_of(tuning))) throw DeviceError("its driver does not answer");
    return std::move(*engine);
  } catch (const DeviceFault& fault) {
    throw DeviceUnusable(fmt::format("{} cannot be opened: {}", device.name, fault.what()));
  }
}

}  // namespace mb
