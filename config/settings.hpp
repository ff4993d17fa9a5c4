#pragma once

#include <filesystem>

#include "opencl/tuning.hpp"

namespace mb {

/// All that switches can set, with the defaults. -1 and 0 leave a choice to the application.
struct Settings {
  Tuning tuning;
  bool caching = true;

  int device = -1;
  bool cpu = false;
  int threads = 0;

  bool high_priority = false;
  bool cpu_lock = false;
  int fixed_cpu = -1;
  int total_instances = 0;
  bool gpu_lock = false;

  std::filesystem::path output;
  double checkpoint_seconds = 60;
  int verbosity = 1;
  bool profile = false;

  bool help = false;
  bool version = false;
  bool list_devices = false;
  bool self_test = false;
  double stress_seconds = 0;
};

}  // namespace mb
