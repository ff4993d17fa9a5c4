#include "opencl/opencl_engine.hpp"

#include <fmt/core.h>

#include "opencl/opencl_screen.hpp"

namespace mb {
namespace {

constexpr std::size_t least_local_memory = 32 << 10;
constexpr int least_group_size = 256;

class OpenClEngine : public Engine {
 public:
  OpenClEngine(const DeviceInfo& device, const Tuning& tuning, Notes notes) : gpu_(device, tuning, std::move(notes)) {}

  std::string name() const override { return gpu_.info.name; }

  std::string features() const override {
    const Tuning& tuning = gpu_.tuning;
    const char* precision = std::array{"half", "mixed", "full"}[static_cast<int>(tuning.precision)];
    return fmt::format("OpenCL{} {} FFTW", tuning.signals_on_gpu ? " signals_on_gpu" : "",
                       tuning.fft == FftSource::fused ? fmt::format("fused_fft {}_precision", precision) : "clFFT");
  }

  std::unique_ptr<Screen> open(const Subject& subject, Caution caution, Brake& brake) override {
    const FftSource fft = caution == Caution::independent_fft ? FftSource::clfft : gpu_.tuning.fft;
    const Precision precision = caution == Caution::none ? gpu_.tuning.precision : Precision::full;
    return translating_errors([&] { return std::make_unique<OpenClScreen>(gpu_, subject, precision, fft, brake); });
  }

  std::vector<std::string> profile() const override {
    std::vector<std::string> lines{
        fmt::format("{:<18}{:>8}{:>10}{:>11}{:>12}", "kernel", "fft_len", "launches", "total ms", "longest ms")};
    for (const auto& [kernel, pace] : gpu_.paces) {
      if (pace.launches == 0) continue;
      lines.push_back(fmt::format("{:<18}{:>8}{:>10}{:>11.2f}{:>12.2f}", kernel.first, kernel.second, pace.launches,
                                  pace.total_ms, pace.longest_ms));
    }
    return lines;
  }

 private:
  Gpu gpu_;
};

}  // namespace

std::unique_ptr<Engine> make_opencl_engine(const DeviceInfo& device, const Tuning& tuning, Notes notes) {
  if (device.local_memory < least_local_memory || device.max_group_size < least_group_size) {
    throw DeviceUnusable(fmt::format("{} is too small: the search needs {} KiB of local memory and work-groups of {}",
                                     device.name, least_local_memory >> 10, least_group_size));
  }
  try {
    return translating_errors([&] { return std::make_unique<OpenClEngine>(device, tuning, std::move(notes)); });
  } catch (const DeviceFault& fault) {
    throw DeviceUnusable(fmt::format("{} cannot be opened: {}", device.name, fault.what()));
  }
}

}  // namespace mb
