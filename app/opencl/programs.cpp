#include "opencl/programs.hpp"

#include <fmt/core.h>
#include <xxhash.h>

#include <algorithm>
#include <thread>

#include "opencl/margins.hpp"
#include "opencl/report.hpp"
#include "search/screen.hpp"
#include "system/stopwatch.hpp"

namespace mb {
namespace {

constexpr unsigned most_compilers = 8;  // each can take some hundred MiB

std::string options_of(const ProgramRecipe& recipe, bool loop_hints) {
  const Margins margins = margins_of(recipe.precision);
  std::string options = fmt::format(
      "-cl-std=CL1.2 -w -DPRECISION={} -DRECORD_CAPACITY={} -DSPIKE_MARGIN={:e}f -DAUTOCORR_MARGIN={:e}f "
      "-DFAINTEST={:e}f -DLOOP_HINTS={:d}",
      static_cast<int>(recipe.precision), record_capacity, margins.spike, margins.autocorr, margins.faintest,
      loop_hints);
  for (const auto& [name, value] : recipe.constants) options += fmt::format(" -D{}={}", name, value);
  return options;
}

}  // namespace

Programs::Programs(cl::Context context, const DeviceInfo& device, const Tuning& tuning, Notes notes)
    : context_(std::move(context)),
      device_(device.id),
      loop_hints_(device.platform != "rusticl"),
      device_key_(fmt::format("{}\n{}\n{}\n{}\n", device.platform, device.name, device.driver,
                              device_.getInfo<CL_DEVICE_VERSION>())),
      cache_(tuning.cache_folder),
      notes_(std::move(notes)),
      policy_(tuning.parallel_builds ? std::launch::async : std::launch::deferred),
      compilers_(std::clamp(std::thread::hardware_concurrency(), 1U, most_compilers)) {}

PendingProgram Programs::request(const ProgramRecipe& recipe) {
  const std::lock_guard lock(mutex_);
  const auto [entry, added] = programs_.try_emplace({recipe.kind, options_of(recipe, loop_hints_)});
  if (added) {
    const std::string options = entry->first.second;
    const std::string source = source_of(recipe.kind);
    const std::string key = device_key_ + options + source;
    entry->second.fingerprint = XXH3_64bits(key.data(), key.size());
    entry->second.built = std::async(policy_, [this, key, source, options] {
      compilers_.acquire();
      const std::shared_ptr<void> release(nullptr, [this](void*) { compilers_.release(); });
      return load_or_compile(key, source, options);
    });
  }
  return entry->second;
}

void Programs::forget_failures() {
  const std::lock_guard lock(mutex_);
  std::erase_if(programs_, [](const auto& entry) {
    try {
      if (entry.second.built.wait_for(std::chrono::seconds(0)) == std::future_status::ready) entry.second.built.get();
      return false;
    } catch (const std::exception&) {
      return true;
    }
  });
}

cl::Program Programs::load_or_compile(const std::string& key, const std::string& source, const std::string& options) {
  const Stopwatch stopwatch;
  if (const std::optional<std::string> binary = cache_.load(key)) {
    try {
      cl::Program program(context_, {device_}, {{binary->begin(), binary->end()}});
      program.build(device_, options.c_str());
      notes_(verbosity::fft_setup, fmt::format("Loaded a cached kernel in {:.1f} ms.", 1e3 * stopwatch.seconds()));
      return program;
    } catch (const cl::Error& error) {
      notes_(verbosity::normal, fmt::format("The driver refuses a cached kernel (error {}).", error.err()));
    }
  }

  std::call_once(told_of_compiling_, notes_, verbosity::normal, "Compiling kernels for this device.");

  cl::Program program = compile(source, options);
  if (cache_.enabled()) {
    const std::vector<unsigned char> binary = program.getInfo<CL_PROGRAM_BINARIES>().at(0);
    if (!cache_.store(key, {reinterpret_cast<const char*>(binary.data()), binary.size()})) {
      std::call_once(told_of_cache_, notes_, verbosity::normal,
                     "The kernel cache cannot be written, so the next run will compile again.");
    }
  }
  notes_(verbosity::fft_setup, fmt::format("Compiled in {:.2f} s: {}", stopwatch.seconds(), options));
  return program;
}

cl::Program Programs::compile(const std::string& source, const std::string& options) const {
  cl::Program program(context_, source);
  try {
    program.build(device_, options.c_str());
  } catch (const cl::BuildError& error) {
    for (const auto& [device, log] : error.getBuildLog()) notes_(verbosity::always, log.substr(0, 2000));
    throw DeviceError(fmt::format("a kernel does not compile (error {})", error.err()));
  }
  return program;
}

}  // namespace mb
