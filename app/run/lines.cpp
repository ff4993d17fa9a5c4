#include "run/lines.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cctype>

#include "config/version.hpp"
#include "formats/table.hpp"
#include "formats/text.hpp"

namespace mb {
namespace {

std::string title_of(Kind kind) {
  std::string name(name_of(kind));
  name[0] = static_cast<char>(std::toupper(name[0]));
  return name;
}

double seconds_from_start(const Signal& signal, const Parameters& parameters) {
  return (signal.time - parameters.time_recorded_jd) * 86400;
}

std::string fields_of(const Signal& signal, const Parameters& parameters) {
  const std::string time = fmt::format("time={:.4g}", seconds_from_start(signal, parameters));
  const std::string frequency = fmt::format("d_freq={:.2f}", signal.detection_freq);
  std::string middle;
  switch (signal.kind) {
    case Kind::spike:
      middle = fmt::format("{}, {}", time, frequency);
      break;
    case Kind::autocorr:
      middle = fmt::format("{}, delay={:.5g}, {}", time, signal.delay, frequency);
      break;
    case Kind::gaussian:
      middle = fmt::format("mean={:.7g}, ChiSq={:.7g}, {}, {}, score={:.7g}, null_hyp={:.7g}", signal.mean_power,
                           signal.chisqr, time, frequency, signal.score, signal.null_chisqr);
      break;
    case Kind::pulse:
      middle = fmt::format("{}, period={:.4g}, {}, score={:.4g}", time, signal.period, frequency, signal.score);
      break;
    case Kind::triplet:
      middle = fmt::format("{}, period={:.4g}, {}", time, signal.period, frequency);
      break;
  }
  const bool in_k = signal.fft_len > 1024;
  return fmt::format("peak={:.7g}, {}, chirp={:.5g}, fft_len={}{}", signal.peak_power, middle, signal.chirp_rate,
                     in_k ? signal.fft_len / 1024 : signal.fft_len, in_k ? "k" : "");
}

std::string particulars_of(const Signal& signal) {
  if (signal.kind == Kind::spike) return "";
  if (signal.kind == Kind::autocorr) return fmt::format("delay {:.4g} s", signal.delay);
  if (signal.kind == Kind::gaussian) return fmt::format("chi-square {:.3f}", signal.chisqr);
  return fmt::format("period {:.4g} s", signal.period);
}

}  // namespace

std::string version_line() { return fmt::format("Multibeam {} (setiathome_v8)", application_version()); }

std::string device_table(std::span<const DeviceInfo> devices) {
  if (devices.empty()) return "There is no OpenCL device. The CPU engine needs none.\n";
  std::vector<TableRow> rows{{"-device", "name", "type", "MiB", "units", "driver", "platform"}};
  for (const DeviceInfo& device : devices) {
    rows.push_back({std::to_string(rows.size() - 1), device.name, device.is_gpu ? "GPU" : "other",
                    std::to_string(device.memory >> 20), std::to_string(device.compute_units), device.driver,
                    device.platform});
  }
  return format_table(rows);
}

std::string device_line(const DeviceInfo& device, int number) {
  return fmt::format("Device {}: {} ({}), driver {}, {} MiB, {} compute units", number, device.name, device.vendor,
                     device.driver, device.memory >> 20, device.compute_units);
}

std::string logged_line(const Signal& signal, const Parameters& parameters) {
  return fmt::format("{}: {}", title_of(signal.kind), fields_of(signal, parameters));
}

std::string best_line(const Signal& signal, const Parameters& parameters) {
  return fmt::format("Best {}: {}", name_of(signal.kind), fields_of(signal, parameters));
}

std::vector<std::string> count_lines(const Findings& findings) {
  std::vector<std::string> lines;
  for (const Kind kind : {Kind::spike, Kind::autocorr, Kind::pulse, Kind::triplet, Kind::gaussian}) {
    lines.push_back(
        fmt::format("{:15} {}", title_of(kind) + " count:", std::ranges::count(findings.logged, kind, &Signal::kind)));
  }
  return lines;
}

std::string signal_list(std::string_view workunit, const Findings& findings, const Parameters& parameters) {
  const std::size_t count = findings.logged.size();
  std::string heading = fmt::format("{}: {} signal{}{}\n", printable(workunit), count, count == 1 ? "" : "s",
                                    findings.overflow ? ", the most that it allows (probably interference)" : "");
  if (count == 0) return heading;
  std::vector<TableRow> rows{{"kind", "power", "frequency (Hz)", "drift (Hz/s)", "time (s)", "FFT length", ""}};
  for (const Signal& signal : findings.logged) {
    rows.push_back({std::string(name_of(signal.kind)), fmt::format("{:.2f}", signal.peak_power),
                    fmt::format("{:.2f}", signal.detection_freq), fmt::format("{:.4f}", signal.chirp_rate),
                    fmt::format("{:.2f}", seconds_from_start(signal, parameters)), std::to_string(signal.fft_len),
                    particulars_of(signal)});
  }
  return heading + format_table(rows);
}

}  // namespace mb
