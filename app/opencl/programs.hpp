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
struct Recipe {
  ProgramKind kind;
  Precision precision;
  std::map<std::string, std::size_t> constants;
};

using PendingProgram = std::shared_future<cl::Program>;

/// Builds each program once, side by side, and from the cache where it can.
class Programs {
 public:
  Programs(cl::Context context, const DeviceInfo& device, const std::filesystem::path& cache_folder, Notes notes);

  /// Starts the build. Waiting for it throws DeviceFault or cl::Error if it fails.
  PendingProgram request(const Recipe& recipe);
  /// So that the next request builds again, after a fault.
  void forget() { programs_.clear(); }

 private:
  cl::Program load_or_compile(ProgramKind kind, const std::string& options);
  cl::Program compile(const std::string& source, const std::string& options) const;

  cl::Context context_;
  cl::Device device_;
  std::string device_key_;
  ProgramCache cache_;
  Notes notes_;
  std::once_flag told_of_compiling_;
  std::once_flag told_of_cache_;
  std::counting_semaphore<> compilers_;
  std::map<std::pair<ProgramKind, std::string>, PendingProgram> programs_;  // last: it waits for the builds
};

}  // namespace mb
