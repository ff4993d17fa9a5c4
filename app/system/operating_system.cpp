#include "system/operating_system.hpp"

#include <fcntl.h>
#include <sched.h>
#include <sys/file.h>
#include <sys/resource.h>
#include <sys/syscall.h>
#include <unistd.h>

#include <array>
#include <csignal>
#include <cstdint>
#include <cstdlib>
#include <system_error>

namespace mb {
namespace {

constexpr std::array stop_signals{SIGINT, SIGTERM, SIGHUP};

sigset_t set_of(std::initializer_list<int> signals) {
  sigset_t set;
  sigemptyset(&set);
  for (const int signal : signals) sigaddset(&set, signal);
  return set;
}

// Linux keeps a priority and an affinity for each thread. New threads inherit them.
std::vector<pid_t> own_threads() {
  std::vector<pid_t> ids{getpid()};
  std::error_code unreadable;
  for (const auto& entry : std::filesystem::directory_iterator("/proc/self/task", unreadable)) {
    ids.push_back(std::stoi(entry.path().filename()));
  }
  return ids;
}

}  // namespace

void hold_stop_signals() {
  sigset_t held = set_of({});
  for (const int signal : stop_signals) {
    struct sigaction action {};
    sigaction(signal, nullptr, &action);
    if (action.sa_handler != SIG_IGN) sigaddset(&held, signal);  // ignored ones stay so, as under nohup
  }
  pthread_sigmask(SIG_BLOCK, &held, nullptr);
  std::signal(SIGXFSZ, SIG_IGN);  // a write beyond the user's limit then fails like any other
  std::signal(SIGPIPE, SIG_IGN);  // results matter more than a list that nobody reads
}

int pending_stop_signal() {
  sigset_t pending;
  sigpending(&pending);
  for (const int signal : stop_signals) {
    if (sigismember(&pending, signal) == 1) return signal;
  }
  return 0;
}

void die_by(int signal) {
  std::signal(signal, SIG_DFL);
  const sigset_t set = set_of({signal});
  pthread_sigmask(SIG_UNBLOCK, &set, nullptr);
  std::raise(signal);
  std::_Exit(128 + signal);
}

void exit_now(int status) {
  std::fflush(stdout);
  std::_Exit(status);
}

void shut_out_timer_signal() {
  const sigset_t set = set_of({SIGALRM});
  pthread_sigmask(SIG_BLOCK, &set, nullptr);
}

std::optional<int> raise_priority() {
  constexpr int best = -5;
  const int present = getpriority(PRIO_PROCESS, 0);
  if (present <= best) return present;
  for (int nice = best; nice < present; ++nice) {
    if (setpriority(PRIO_PROCESS, 0, nice) != 0) continue;
    for (const pid_t thread : own_threads()) setpriority(PRIO_PROCESS, thread, nice);
    return nice;
  }
  return std::nullopt;
}

void ask_for_short_turns() {
  // The kernel's sched_attr, whose header clashes with the C library's.
  struct {
    std::uint32_t size, policy;
    std::uint64_t flags;
    std::int32_t nice;
    std::uint32_t priority;
    std::uint64_t turn_ns, deadline, period;
  } attributes{};
  for (const pid_t thread : own_threads()) {
    if (syscall(SYS_sched_getattr, thread, &attributes, sizeof attributes, 0) != 0) continue;
    attributes.turn_ns = 500'000;
    if (attributes.policy == SCHED_OTHER) syscall(SYS_sched_setattr, thread, &attributes, 0);
  }
}

std::vector<int> allowed_cpus() {
  cpu_set_t set;
  if (sched_getaffinity(0, sizeof set, &set) != 0) return {0};
  std::vector<int> cpus;
  for (int cpu = 0; cpu < CPU_SETSIZE; ++cpu) {
    if (CPU_ISSET(cpu, &set)) cpus.push_back(cpu);
  }
  return cpus;
}

bool pin_to_cpu(int cpu) {
  cpu_set_t set;
  CPU_ZERO(&set);
  CPU_SET(cpu, &set);
  if (sched_setaffinity(0, sizeof set, &set) != 0) return false;
  for (const pid_t thread : own_threads()) sched_setaffinity(thread, sizeof set, &set);
  return true;
}

bool stderr_is_terminal() { return isatty(STDERR_FILENO) != 0; }

std::FILE* duplicate_stderr() {
  const int descriptor = fcntl(STDERR_FILENO, F_DUPFD_CLOEXEC, 3);
  return descriptor < 0 ? nullptr : fdopen(descriptor, "w");
}

void require_writable(const std::filesystem::path& folder) {
  if (access(folder.c_str(), W_OK | X_OK) == 0) return;
  throw std::system_error(errno, std::generic_category(), "cannot write in " + folder.string());
}

std::unique_ptr<FileLock> FileLock::try_take(const std::filesystem::path& path) {
  const int descriptor = open(path.c_str(), O_RDONLY | O_CREAT | O_CLOEXEC, 0666);
  if (descriptor < 0) throw std::system_error(errno, std::generic_category(), "cannot open " + path.string());
  auto lock = std::make_unique<FileLock>(descriptor);
  return flock(descriptor, LOCK_EX | LOCK_NB) == 0 ? std::move(lock) : nullptr;
}

FileLock::~FileLock() { close(descriptor_); }

}  // namespace mb
