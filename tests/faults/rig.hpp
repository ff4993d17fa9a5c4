#pragma once

#include <memory>
#include <mutex>
#include <string>

#include "opencl/opencl_engine.hpp"
#include "search/search.hpp"
#include "tests/app/harness.hpp"
#include "tests/faults/fault.hpp"

namespace mb::test {

/// Takes every fused kernel but quantise_windows, and has signals of every kind from its first pairs to its last.
Recipe dense_recipe();
/// With Tuning::portable, its windows are too long for local memory, and take quantise_windows.
Recipe long_window_recipe();

/// For a program that is to run on a device with this fault.
Environment faulty_pocl(const Fault& fault);

enum class Ending { identical, refused, different };

struct Attempt {
  Ending ending = Ending::refused;
  std::string notes;  ///< those that every verbosity shows, and the refusal
  long injected = 0;
};

/// Searches one workunit again and again on PoCL, in this process, with the faulty layer between them.
class Rig {
 public:
  explicit Rig(const Recipe& recipe, Tuning tuning = {});

  /// Opens a new engine, as another task would.
  void restart();
  /// After a refusal it lifts the fault and goes on from the checkpoint, and the ending is `different` if that differs.
  Attempt attempt(const Fault& fault);
  /// The same without going on, for a fault that leaves a thread behind.
  Attempt attempt_once(const Fault& fault);
  /// Of the last attempt.
  static long calls(const std::string& target);
  static long injected();

  DeviceInfo device;
  Tuning tuning;
  Subject subject;
  Findings expected;
  std::unique_ptr<Brake> brake = std::make_unique<Brake>();
  std::unique_ptr<Engine> engine;

 private:
  Ending search_on();
  Notes notes();

  SearchState checkpoint_;
  std::mutex mutex_;
  std::string notes_;
};

}  // namespace mb::test
