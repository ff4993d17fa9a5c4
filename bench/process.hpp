#pragma once

#include <cstdint>
#include <cstdio>
#include <filesystem>
#include <future>
#include <map>
#include <memory>
#include <optional>
#include <stdexcept>
#include <string>
#include <vector>

#include "system/stopwatch.hpp"

namespace mb {

/// A program to run. No shell reads any part of it.
struct Command {
  /// The program comes first. A name without a slash is looked for in PATH.
  std::vector<std::string> arguments;
  std::filesystem::path folder;                    ///< its working directory; empty for ours
  std::map<std::string, std::string> environment;  ///< laid over ours
  std::filesystem::path input = "/dev/null";
  double timeout_seconds = 600;
};

struct Outcome {
  int status = -1;  ///< the exit status, or -1 if a signal ended it
  int signal = 0;
  bool timed_out = false;
  double wall_seconds = 0;
  double cpu_seconds = 0;  ///< user and system, with the children that it waited for
  std::uint64_t peak_memory_bytes = 0;
  std::string out;  ///< standard output, or its last 64 MiB
  std::string err;  ///< standard error, likewise

  bool succeeded() const { return status == 0; }
  /// "exit status 3", "Segmentation fault", "timed out after 5 s".
  std::string ending() const;
};

/// A running child in a process group of its own. The group does not outlive this object.
class Process {
 public:
  /// Throws std::system_error if the program cannot be started.
  explicit Process(const Command& command);
  Process(const Process&) = delete;
  Process& operator=(const Process&) = delete;
  ~Process();

  int id() const { return id_; }
  /// To the child alone.
  void send(int signal) const;
  /// Waits at most so long.
  bool ends_within(double seconds) const;
  /// Waits for the end, or kills the group at the command's timeout. Throws Interrupted.
  Outcome wait();

 private:
  struct Closer {
    void operator()(std::FILE* file) const { std::fclose(file); }
  };
  using File = std::unique_ptr<std::FILE, Closer>;

  Outcome collect();

  File out_;
  File err_;
  int id_ = 0;
  Stopwatch age_;
  double timeout_seconds_;
  std::shared_future<double> end_;
  std::optional<Outcome> outcome_;
};

inline Outcome run_process(const Command& command) { return Process(command).wait(); }

/// A signal that `hold_stop_signals` holds has come. Unwinding kills the children and removes scratch files.
struct Interrupted : std::runtime_error {
  Interrupted() : std::runtime_error("interrupted") {}
};

/// The folder of the running executable.
std::filesystem::path own_folder();

}  // namespace mb
