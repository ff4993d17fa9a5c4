#pragma once

#include <future>
#include <map>
#include <mutex>
#include <semaphore>
#include <string>

#include "opencl/api.hpp"
#include "opencl/devices.hpp"
#include "opencl/program_cache.hpp"
#include "opencl/sources.hpp"
#include "opencl/tuning.hpp"
#include "search/notes.hpp"

namespace mb {

/// A program with its build constants. None of them may vary between real workunits.
struct ProgramRecipe {
  ProgramKind kind;
  Precision precision;
  std::map<std::string, std::size_t> constants;
};

struct PendingProgram {
  std::shared_future<cl::Program> built;
  std::uint64_t fingerprint = 0;  ///< of the device, the driver, the source and the options
};

/// A program at one FFT length.
struct ProgramUse {
  int fft_length;
  ProgramKind kind;
  Precision precision;
  std::uint64_t fingerprint;

  bool operator<(const ProgramUse& other) const {
    return std::pair(fft_length, fingerprint) < std::pair(other.fft_length, other.fingerprint);
  }
};

/// Builds each program once, side by side, and from the cache where it can. Any thread may use it.
class Programs {
 public:
  Programs(cl::Context context, const DeviceInfo& device, const Tuning& tuning, Notes notes);

  /// Starts the build. Waiting for it throws DeviceFault or cl::Error if it fails.
  PendingProgram request(const ProgramRecipe& recipe);
  /// So that the next request for a program that failed to build tries again.
  void forget_failures();

 private:
  cl::Program load_or_compile(const std::string& key, const std::string& source, const std::string& options);
  cl::Program compile(const std::string& source, const std::string& options) const;

  cl::Context context_;
  cl::Device device_;
  bool loop_hints_;  ///< Mesa's SPIR-V reader aborts the process on some loops that have one
  std::string device_key_;
  ProgramCache cache_;
  Notes notes_;
  std::launch policy_;
  std::mutex mutex_;
  std::once_flag told_of_compiling_;
  std::once_flag told_of_cache_;
  std::counting_semaphore<> compilers_;
  std::map<std::pair<ProgramKind, std::string>, PendingProgram> programs_;  // last: it waits for the builds
};

}  // namespace mb
