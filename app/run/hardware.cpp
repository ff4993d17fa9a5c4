#include "run/hardware.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "cpu/cpu_engine.hpp"
#include "opencl/opencl_engine.hpp"
#include "run/instance_locks.hpp"
#include "run/lines.hpp"
#include "system/stopwatch.hpp"

namespace mb {
namespace {

bool wants_opencl(const Settings& settings, const Surroundings& surroundings) {
  if (surroundings.assignment) return surroundings.assignment->is_gpu();
  return !settings.cpu && (settings.device >= 0 || !surroundings.under_benchmt);
}

std::optional<DeviceInfo> choose_device(const std::vector<DeviceInfo>& devices, const Settings& settings,
                                        const Surroundings& surroundings) {
  if (surroundings.assignment) return assigned_device(devices, *surroundings.assignment);
  if (settings.device >= std::ssize(devices)) {
    throw DeviceUnusable(fmt::format("there is no -device {}: OpenCL lists {}, numbered from 0 (see -list_devices)",
                                     settings.device, devices.size()));
  }
  if (settings.device >= 0) return devices[settings.device];
  return !devices.empty() && devices[0].is_gpu ? std::optional(devices[0]) : std::nullopt;
}

int thread_count(const Settings& settings, const Surroundings& surroundings) {
  if (surroundings.assignment) return surroundings.assignment->threads;
  if (settings.threads > 0) return settings.threads;
  return surroundings.under_benchmt ? 1 : static_cast<int>(allowed_cpus().size());
}

}  // namespace

Hardware open_hardware(Choices choices, const Surroundings& surroundings, Brake& brake, const Notes& notes) {
  const Stopwatch watch;
  Hardware hardware{.settings = settle(choices)};
  std::vector<DeviceInfo> devices;
  if (wants_opencl(hardware.settings, surroundings)) {
    devices = list_devices();
    hardware.device = choose_device(devices, hardware.settings, surroundings);
  }
  hardware.listing_seconds = watch.seconds();
  if (!hardware.device) {
    const int threads = thread_count(hardware.settings, surroundings);
    hardware.choices = std::move(choices);
    hardware.description = fmt::format("Device: the CPU, {} thread{}", threads, threads == 1 ? "" : "s");
    hardware.engine = make_cpu_engine(threads);
    return hardware;
  }

  const DeviceInfo& device = *hardware.device;
  const auto& assignment = surroundings.assignment;
  const int number = static_cast<int>(std::ranges::find(devices, device.id, &DeviceInfo::id) - devices.begin());
  const int section = assignment ? assignment->device_number : number_among_vendor(devices, device);
  Settings defaults;
  if (assignment) defaults.tuning.instances = assignment->tasks_per_gpu;
  hardware.choices = with_device_files(choices, device, section, surroundings.folders);
  hardware.settings = settle(hardware.choices, defaults);
  hardware.settings.tuning.time_every_launch = hardware.settings.profile;
  if (hardware.settings.caching) hardware.settings.tuning.cache_folder = surroundings.shared_folder;
  hardware.description = device_line(device, number) + (assignment ? ", assigned by BOINC" : "");
  hardware.gpu_lock = take_place_on_gpu(hardware.settings, number, surroundings.shared_folder, brake, notes);
  const Stopwatch context;
  hardware.engine = make_opencl_engine(device, hardware.settings.tuning, notes);
  hardware.context_seconds = context.seconds();
  ask_for_short_turns();  // the device idles while one of our threads waits for a CPU
  return hardware;
}

}  // namespace mb
