#pragma once

#include <filesystem>
#include <optional>

namespace mb {

enum class FftSource { fused, clfft };

/// Of the fused spectra kernels.
enum class Precision {
  half,   ///< half arithmetic on both chirp signs at once
  mixed,  ///< float arithmetic, 16 bits in memory
  full,   ///< float throughout
};

/// How a device computes in halves. Emulation gives the same roundings slowly, on any device.
enum class HalfArithmetic { extension, assembly, emulation, none };

/// How the OpenCL engine works. No value changes a result. 0 leaves a choice to the engine, and a value that the
/// device cannot take is replaced, with a note that names the switch.
struct Tuning {
  bool signals_on_gpu = true;             ///< -sog, -no_sog
  FftSource fft = FftSource::fused;       ///< -fft
  Precision precision = Precision::half;  ///< -precision: the lowest allowed; half needs a device that has it
  bool portable = false;                  ///< -portable: only what every OpenCL 1.2 card has
  bool scale_to_device = true;            ///< -no_defaults_scaling
  int buffer_mib = 0;                     ///< -sbs
  int instances = 1;                      ///< -instances_per_device
  double target_ms = 15;                  ///< -tt
  int pulse_launches = 1;                 ///< -period_iterations_num
  int pulse_group_size = 0;               ///< -pref_wg_size
  int pulse_groups_per_unit = 0;          ///< -pref_wg_num_per_cu
  int triplet_group_size = 0;             ///< -tune 1: X·Y·Z
  int gaussian_group_size = 0;            ///< -tune 2: X·Y·Z
  bool sleep = true;                      ///< -use_sleep, -no_use_sleep
  double sleep_quantum_ms = 1;            ///< -sleep_quantum
  int duty_percent = 100;                 ///< -gpu_duty
  bool time_every_launch = false;         ///< -profile
  std::filesystem::path cache_folder;     ///< for compiled kernels; empty with -no_caching

  // No switch sets these.
  std::optional<HalfArithmetic> half_arithmetic;  ///< overrides what the device offers
  bool two_queues = true;
  bool parallel_builds = true;  ///< or each program is built by the thread that first needs it
  double hang_seconds = 30;     ///< a launch that takes longer is a fault
};

}  // namespace mb
