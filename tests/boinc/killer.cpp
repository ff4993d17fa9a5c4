// Preloaded into multibeam, it ends each start with SIGKILL, until the file $KILLER_LOG has $KILLER_COUNT lines.
// Each kill adds a line that names its moment. The moments are seeded by the task's starts so far.
#include <dlfcn.h>
#include <fcntl.h>
#include <sys/stat.h>
#include <unistd.h>

#include <algorithm>
#include <array>
#include <atomic>
#include <cerrno>
#include <csignal>
#include <cstdlib>
#include <fstream>
#include <iterator>
#include <random>
#include <string>
#include <string_view>
#include <thread>

namespace {

enum class Moment { searching, half_written, before_rename, after_rename, never };
constexpr std::array moment_names{"searching", "half_written", "before_rename", "after_rename"};

// Functions that stand in for the C library's get no context argument.
std::atomic<Moment> moment = Moment::never;
std::atomic<const char*> file_kind = "-";

template <class Function>
Function* next(const char* name) {
  return reinterpret_cast<Function*>(dlsym(RTLD_NEXT, name));
}

int count_lines(const char* path) {
  std::ifstream file(path);
  return static_cast<int>(std::count(std::istreambuf_iterator<char>(file), {}, '\n'));
}

void die_if_due(Moment now) {
  if (Moment due = now; !moment.compare_exchange_strong(due, Moment::never)) return;
  std::ofstream(std::getenv("KILLER_LOG"), std::ios::app)
      << moment_names.at(static_cast<int>(now)) << ' ' << file_kind << '\n';
  kill(getpid(), SIGKILL);
}

// A third of the starts run on to the result. The others are asked to stop, which makes them write a checkpoint.
[[gnu::constructor]] void choose_moment() {
  if (std::string_view(program_invocation_short_name) != "multibeam") return;
  if (count_lines(std::getenv("KILLER_LOG")) >= std::atoi(std::getenv("KILLER_COUNT"))) return;
  const int start = count_lines("starts");
  std::ofstream("starts", std::ios::app) << '\n';
  std::ifstream link("work_unit.sah");
  const std::string name(std::istreambuf_iterator<char>(link), {});
  std::mt19937 random(std::hash<std::string>()(name) + start);
  const int turn = start + static_cast<int>(std::hash<std::string>()(name) % 12);
  moment = static_cast<Moment>(turn % 4);
  const bool to_result = start % 3 == 2 && moment != Moment::searching;
  std::thread([to_result, delay = std::chrono::milliseconds(random() % 150)] {
    sigset_t all;
    sigfillset(&all);
    pthread_sigmask(SIG_BLOCK, &all, nullptr);
    std::this_thread::sleep_for(delay);
    die_if_due(Moment::searching);
    if (!to_result) kill(getpid(), SIGTERM);
  }).detach();
}

}  // namespace

extern "C" ssize_t write(int descriptor, const void* bytes, size_t count) {
  auto* const real = next<decltype(write)>("write");
  struct stat status {};
  if (descriptor > STDERR_FILENO && count > 100 && fstat(descriptor, &status) == 0 && S_ISREG(status.st_mode)) {
    const std::string_view text(static_cast<const char*>(bytes), count);
    file_kind = text.find("<workunit_header>") != std::string_view::npos ? "result" : "checkpoint";
    die_if_due(Moment::searching);
    if (moment == Moment::half_written) real(descriptor, bytes, count / 2);
    die_if_due(Moment::half_written);
  }
  return real(descriptor, bytes, count);
}

extern "C" int rename(const char* from, const char* to) noexcept {
  die_if_due(Moment::before_rename);
  const int outcome = next<int(const char*, const char*)>("rename")(from, to);
  die_if_due(Moment::after_rename);
  return outcome;
}
