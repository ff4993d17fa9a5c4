#pragma once

#include <limits>
#include <memory>
#include <optional>
#include <stdexcept>
#include <string>
#include <vector>

#include "science/pulses.hpp"
#include "science/signal.hpp"
#include "search/brake.hpp"
#include "search/self_test_row.hpp"
#include "search/subject.hpp"

namespace mb {

/// A run of the plan's pairs: [first, end).
struct Slab {
  int first = 0;
  int end = 0;
};

/// For each kind, the score below which a signal that is not logged is of no interest.
/// An infinite bar asks for logged signals only.
using Bars = PerKind<float>;

/// A value that a screen computed, for the host to check.
/// Spikes, autocorrelations, pulses: the best score. Gaussians, triplets: the highest power over the mean.
struct Claim {
  float value = 0;
  float tolerance = 0;
};

/// A place that the host must measure.
struct Candidate {
  Kind kind = Kind::spike;
  int pair = 0;       ///< index into the plan
  int line = 0;       ///< the spectrum (spikes, autocorrelations) or the bin
  int window = 0;     ///< triplets and pulses
  ChainRange chains;  ///< pulses: those that can matter
  bool may_log = true;
  float ceiling = std::numeric_limits<float>::infinity();  ///< no signal here scores higher
  std::optional<Claim> claim;
};

struct Screening {
  /// In any order, and perhaps several for one place.
  std::vector<Candidate> candidates;
  /// The bars in force at the end. A screen may raise them to scores that it is sure of.
  Bars bars{};
  /// False if there were too many candidates to return. Never for a slab of one pair.
  bool complete = true;
};

/// The device computed something impossible, or reported an error. The message names the check.
struct DeviceFault : std::runtime_error {
  using std::runtime_error::runtime_error;
};

/// The driver reported an error, or a launch never ended. That says nothing about what a program computes.
struct DeviceError : DeviceFault {
  using DeviceFault::DeviceFault;
};

struct MemoryShortage : DeviceError {
  using DeviceError::DeviceError;
};

/// A program has failed its self-test, so repeating the work with it is of no use.
struct ProgramRejected : DeviceFault {
  using DeviceFault::DeviceFault;
};

/// The device cannot do this task now: it is missing, short of memory, or keeps failing.
/// The message is one line for the volunteer, and names the device.
struct DeviceUnusable : std::runtime_error {
  using std::runtime_error::runtime_error;
};

/// Does all five searches for one subject, fast and roughly.
class Screen {
 public:
  virtual ~Screen() = default;
  /// Every place in the slab with a signal that is logged or reaches its bar, and perhaps others.
  /// Gaussians are screened as if the gate were set. Throws DeviceFault or Stopped.
  virtual Screening screen(Slab slab, const Bars& bars) = 0;
  /// Whether +rate and -rate cost less in one slab than in two.
  virtual bool couples_rates() const { return false; }
  /// Whether it computes on other hardware than the host's, which the host must then check.
  virtual bool is_on_device() const { return false; }
  /// Throws DeviceFault unless the device still finds known signals.
  virtual void check_canaries() {}
};

/// How much speed a screen gives up, after faults.
enum class Caution { none, full_precision, independent_fft };

/// A device that is ready for any number of workunits, one after the other.
class Engine {
 public:
  virtual ~Engine() = default;
  /// The device, for messages.
  virtual std::string name() const = 0;
  /// The words of the "Build features:" line that follow "SETI8".
  virtual std::string features() const = 0;
  /// The engine, the subject and the brake must outlive the screen. Throws DeviceFault or DeviceUnusable.
  virtual std::unique_ptr<Screen> open(const Subject& subject, Caution caution, Brake& brake) = 0;
  /// After any fault, with no screen open: drops whatever the fault may have spoilt.
  virtual void recover() {}
  /// After a MemoryShortage, before `recover`. False if it cannot do with less.
  virtual bool use_less_memory() { return false; }
  /// Seconds after which a call into its driver counts as stuck for good.
  virtual double patience() const { return std::numeric_limits<double>::infinity(); }
  /// For `-selftest`. It needs no samples.
  virtual std::vector<SelfTestRow> self_test(const Subject& /*subject*/, double /*stress_seconds*/, Brake& /*brake*/) {
    return {};
  }
  /// Lines for `-profile`: where the device's time has gone so far.
  virtual std::vector<std::string> profile() const { return {}; }
};

}  // namespace mb
