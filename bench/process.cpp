#include "bench/process.hpp"

#include <fcntl.h>
#include <fmt/core.h>
#include <spawn.h>
#include <sys/resource.h>
#include <sys/wait.h>
#include <unistd.h>

#include <algorithm>
#include <chrono>
#include <csignal>
#include <cstring>
#include <string_view>
#include <system_error>

#include "system/operating_system.hpp"

namespace mb {
namespace {

// Unlike a pipe, a file never makes the child wait for us.
std::FILE* capture_file() {
  std::FILE* file = std::tmpfile();
  if (file == nullptr) throw std::system_error(errno, std::generic_category(), "cannot make a temporary file");
  fcntl(fileno(file), F_SETFD, FD_CLOEXEC);
  return file;
}

std::string tail_of(std::FILE* file) {
  constexpr long limit = 64L << 20;
  std::fseek(file, 0, SEEK_END);
  std::string text(std::clamp(std::ftell(file), 0L, limit), '\0');
  std::fseek(file, -static_cast<long>(text.size()), SEEK_END);
  text.resize(std::fread(text.data(), 1, text.size(), file));
  return text;
}

std::vector<std::string> environment_with(const std::map<std::string, std::string>& changes) {
  std::vector<std::string> entries;
  for (char** entry = environ; *entry != nullptr; ++entry) {
    if (!changes.contains(std::string(*entry, std::strcspn(*entry, "=")))) entries.emplace_back(*entry);
  }
  for (const auto& [name, value] : changes) entries.push_back(fmt::format("{}={}", name, value));
  return entries;
}

std::vector<char*> pointers_to(std::vector<std::string>& strings) {
  std::vector<char*> pointers(strings.size() + 1, nullptr);
  std::ranges::transform(strings, pointers.begin(), [](std::string& text) { return text.data(); });
  return pointers;
}

pid_t spawn(const Command& command, int out, int err) {
  std::vector<std::string> arguments = command.arguments;
  std::string& program = arguments.at(0);
  if (program.find('/') != std::string::npos) program = std::filesystem::absolute(program);
  std::vector<std::string> environment = environment_with(command.environment);
  const std::vector<char*> argv = pointers_to(arguments);
  const std::vector<char*> envp = pointers_to(environment);

  posix_spawn_file_actions_t actions;
  posix_spawn_file_actions_init(&actions);
  posix_spawn_file_actions_addopen(&actions, STDIN_FILENO, command.input.c_str(), O_RDONLY, 0);
  posix_spawn_file_actions_adddup2(&actions, out, STDOUT_FILENO);
  posix_spawn_file_actions_adddup2(&actions, err, STDERR_FILENO);
  if (!command.folder.empty()) posix_spawn_file_actions_addchdir_np(&actions, command.folder.c_str());

  sigset_t none;
  sigset_t all;
  sigemptyset(&none);
  sigfillset(&all);
  posix_spawnattr_t attributes;
  posix_spawnattr_init(&attributes);
  posix_spawnattr_setsigmask(&attributes, &none);
  posix_spawnattr_setsigdefault(&attributes, &all);
  posix_spawnattr_setflags(&attributes, POSIX_SPAWN_SETPGROUP | POSIX_SPAWN_SETSIGMASK | POSIX_SPAWN_SETSIGDEF);

  pid_t id = 0;
  const int error = posix_spawnp(&id, program.c_str(), &actions, &attributes, argv.data(), envp.data());
  posix_spawnattr_destroy(&attributes);
  posix_spawn_file_actions_destroy(&actions);
  if (error != 0) throw std::system_error(error, std::generic_category(), "cannot run " + program);
  return id;
}

// Leaves the child unreaped, so that its id cannot go to another process before its group has been killed.
double seconds_until_end(pid_t id, Stopwatch age) {
  siginfo_t info{};
  while (waitid(P_PID, id, &info, WEXITED | WNOWAIT) != 0 && errno == EINTR) {
  }
  return age.seconds();
}

double seconds_of(timeval time) { return time.tv_sec + time.tv_usec * 1e-6; }

}  // namespace

std::string Outcome::ending() const {
  if (timed_out) return fmt::format("timed out after {:.1f} s", wall_seconds);
  return signal != 0 ? strsignal(signal) : fmt::format("exit status {}", status);
}

Process::Process(const Command& command)
    : out_(capture_file()), err_(capture_file()), timeout_seconds_(command.timeout_seconds) {
  id_ = spawn(command, fileno(out_.get()), fileno(err_.get()));
  end_ = std::async(std::launch::async, seconds_until_end, id_, age_);
}

Process::~Process() {
  if (!outcome_) collect();
}

void Process::send(int signal) const {
  if (!outcome_) kill(id_, signal);
}

bool Process::ends_within(double seconds) const {
  return end_.wait_for(std::chrono::duration<double>(seconds)) == std::future_status::ready;
}

Outcome Process::wait() {
  if (outcome_) return *outcome_;
  bool late = false;
  for (bool ended = false; !ended && !late;) {
    if (pending_stop_signal() != 0) throw Interrupted();
    const double left = timeout_seconds_ - age_.seconds();
    ended = ends_within(std::clamp(left, 0.0, 0.1));
    late = !ended && left <= 0;
  }
  outcome_ = collect();
  outcome_->timed_out = late && !outcome_->succeeded();
  outcome_->out = tail_of(out_.get());
  outcome_->err = tail_of(err_.get());
  return *outcome_;
}

Outcome Process::collect() {
  kill(-id_, SIGKILL);
  kill(id_, SIGKILL);  // it may have left its group
  Outcome outcome;
  outcome.wall_seconds = end_.get();
  int status = 0;
  rusage usage{};
  if (wait4(id_, &status, 0, &usage) != id_) return outcome;
  if (WIFEXITED(status)) outcome.status = WEXITSTATUS(status);
  if (WIFSIGNALED(status)) outcome.signal = WTERMSIG(status);
  outcome.cpu_seconds = seconds_of(usage.ru_utime) + seconds_of(usage.ru_stime);
  outcome.peak_memory_bytes = static_cast<std::uint64_t>(usage.ru_maxrss) * 1024;
  return outcome;
}

std::filesystem::path own_folder() { return std::filesystem::read_symlink("/proc/self/exe").parent_path(); }

}  // namespace mb
