#include "run/instance_locks.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <system_error>
#include <thread>

namespace mb {
namespace {

std::unique_ptr<FileLock> try_lock(const std::filesystem::path& folder, const std::string& name) {
  std::filesystem::create_directories(folder);
  return FileLock::try_take(folder / fmt::format("multibeam_{}.lock", name));
}

void pin(int cpu, std::string_view name, const Notes& notes) {
  if (pin_to_cpu(cpu)) {
    notes(verbosity::normal, fmt::format("Pinned to CPU {}.", cpu));
  } else {
    notes(verbosity::always, fmt::format("{}: CPU {} is not among the {} that this task may use; using them all", name,
                                         cpu, allowed_cpus().size()));
  }
}

}  // namespace

std::unique_ptr<FileLock> take_place_on_gpu(const Settings& settings, int device_number,
                                            const std::filesystem::path& folder, Brake& brake, const Notes& notes) {
  if (!settings.gpu_lock) return nullptr;
  try {
    for (bool first = true;; first = false) {
      for (int place = 0; place < settings.tuning.instances; ++place) {
        if (auto lock = try_lock(folder, fmt::format("gpu{}_{}", device_number, place))) return lock;
      }
      if (first) notes(verbosity::normal, "Waiting for another task to leave the GPU (-gpu_lock).");
      std::this_thread::sleep_for(std::chrono::milliseconds(20));
      brake.obey();
    }
  } catch (const std::system_error& error) {
    notes(verbosity::always, fmt::format("-gpu_lock has no effect: {}", error.what()));
    return nullptr;
  }
}

std::unique_ptr<FileLock> take_cpu(const Settings& settings, const std::filesystem::path& folder, const Notes& notes) {
  if (settings.fixed_cpu >= 0) pin(settings.fixed_cpu, "-cpu_lock_fixed_cpu", notes);
  if (settings.fixed_cpu >= 0 || !settings.cpu_lock) return nullptr;
  const std::vector<int> cpus = allowed_cpus();
  const int count = static_cast<int>(cpus.size());
  const int tasks = settings.total_instances > 0 ? std::min(settings.total_instances, count) : count;
  try {
    for (int task = 0; task < tasks; ++task) {
      const int cpu = cpus[task * count / tasks];
      if (auto lock = try_lock(folder, fmt::format("cpu{}", cpu))) {
        pin(cpu, "-cpu_lock", notes);
        return lock;
      }
    }
    notes(verbosity::normal, fmt::format("-cpu_lock has no effect: other tasks have taken all {} places.", tasks));
  } catch (const std::system_error& error) {
    notes(verbosity::always, fmt::format("-cpu_lock has no effect: {}", error.what()));
  }
  return nullptr;
}

}  // namespace mb
