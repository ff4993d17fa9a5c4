#pragma once

#include <cstdio>
#include <filesystem>
#include <memory>
#include <optional>
#include <vector>

namespace mb {

/// From now on Ctrl-C, SIGTERM and a hang-up only show in `pending_stop_signal`. Call it before any thread starts.
void hold_stop_signals();
/// The signal's number, or 0 if none has come.
int pending_stop_signal();
/// Ends the process as that signal would have.
[[noreturn]] void die_by(int signal);
/// Ends the process without waiting for other threads or for a driver to tidy up.
[[noreturn]] void exit_now(int status);
/// Keeps BOINC's timer signal from this thread and from those that it starts, a driver's among them.
void shut_out_timer_signal();

/// For all threads. The nice value reached, or nothing if the system allows no better one.
std::optional<int> raise_priority();
/// For all threads: on a busy CPU they get their turns sooner and shorter, and no larger a share. It takes Linux 6.12.
void ask_for_short_turns();
/// The CPUs that this process may use.
std::vector<int> allowed_cpus();
/// For all threads.
bool pin_to_cpu(int cpu);

bool stderr_is_terminal();
/// A stream that goes where stderr goes now, even after that is redirected. Null if there is none.
std::FILE* duplicate_stderr();
/// Throws std::system_error unless files can be made in the folder.
void require_writable(const std::filesystem::path& folder);

/// Exclusive among processes, and given up at the latest when its process dies.
class FileLock {
 public:
  /// Null while another process holds it. Throws std::system_error if the file cannot be opened.
  static std::unique_ptr<FileLock> try_take(const std::filesystem::path& path);

  explicit FileLock(int descriptor) : descriptor_(descriptor) {}
  FileLock(const FileLock&) = delete;
  FileLock& operator=(const FileLock&) = delete;
  ~FileLock();

 private:
  int descriptor_;
};

}  // namespace mb
