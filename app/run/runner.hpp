#pragma once

#include <atomic>
#include <filesystem>
#include <functional>
#include <future>
#include <mutex>
#include <optional>
#include <string>

#include "run/checkpointer.hpp"
#include "run/console.hpp"
#include "run/hardware.hpp"
#include "system/stopwatch.hpp"

namespace mb {

/// Exit statuses.
namespace status {
inline constexpr int success = 0;
inline constexpr int bad_input = 1;
inline constexpr int cannot_write = 2;
inline constexpr int device_unusable = 3;
}  // namespace status

struct TaskFiles {
  std::filesystem::path workunit;
  std::filesystem::path result;
  std::filesystem::path checkpoint;
};

/// A workunit that has been read and smoothed.
struct Task {
  TaskFiles files;
  std::string name;
  std::string header;
  std::uint64_t fingerprint = 0;
  Subject subject;
  double reading_seconds = 0;
  double smoothing_seconds = 0;
};

/// Throws InputError, whose message starts with the workunit's path.
Task load_task(const TaskFiles& files);

/// Runs tasks on one engine. A worker thread searches, and the main thread stays free to answer the outside world,
/// because nothing can interrupt a driver that is compiling. A run ends with the process, never with a destructor.
class Runner {
 public:
  /// Without `signal_lines`, stderr gets no line for each signal, as when a terminal shows their list anyway.
  Runner(Choices choices, Surroundings surroundings, Console& console, bool signal_lines);

  // For the main thread.

  /// Opens the engine on one thread and does `work` on another, and meanwhile calls `attend` ten times a second.
  /// Returns or throws as `work` does. At a stop signal it checkpoints and ends the process.
  int supervise(const std::function<int()>& work, const std::function<void()>& attend);
  /// Checkpoints, and lets the worker write no further result. The process must then end.
  /// False if the checkpoint could not be written.
  bool halt();
  Brake& brake() { return brake_; }
  Checkpointer& checkpointer() { return checkpointer_; }

  // For the worker.

  /// Goes on from the task's checkpoint, if it has one. Throws DeviceUnusable or Stopped.
  Findings search(const Task& task);
  /// Writes the result, and discards the checkpoint unless the run may yet be stopped and repeated. If it cannot write,
  /// it checkpoints and throws std::system_error.
  void deliver(const Task& task, const Findings& findings, bool may_be_repeated);
  /// Gives the device up, for other tasks.
  void release_hardware() { hardware_.reset(); }

 private:
  Hardware& hardware();
  void report_changes(const Log& before, const Log& after, const Parameters& parameters);
  void report_end(const Findings& findings, const Parameters& parameters);
  void report_times(const Task& task, double writing_seconds);

  Stopwatch since_start_;
  Choices choices_;
  Surroundings surroundings_;
  Console& console_;
  int signal_level_;
  Brake brake_;
  Checkpointer checkpointer_;
  std::atomic<double> checkpoint_seconds_;
  std::mutex delivering_;
  std::future<Hardware> opening_;
  std::optional<Hardware> hardware_;
  std::unique_ptr<FileLock> cpu_lock_;
  SearchTimes search_times_;
  double search_seconds_ = 0;
};

}  // namespace mb
