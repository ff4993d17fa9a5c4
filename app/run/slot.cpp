#include "run/slot.hpp"

#include <fmt/core.h>

#include <system_error>
#include <thread>

#include "boinc/client.hpp"
#include "config/user_folders.hpp"
#include "formats/text.hpp"
#include "run/runner.hpp"

namespace mb {
namespace {

namespace fs = std::filesystem;

Surroundings surroundings_of(const Client& client) {
  const fs::path& project = client.project_folder();
  return {.folders = {.project = project, .user = user_config_folder(), .resolve = resolve_soft_link},
          .assignment = client.assignment(),
          .under_client = client.present(),
          .under_benchmt = in_slot() && !client.assignment(),
          .shared_folder = project.empty() ? user_cache_folder() : project / "multibeam_cache"};
}

TaskFiles files_of(const Client& client, const fs::path& output) {
  TaskFiles files{resolve_soft_link("work_unit.sah"), resolve_soft_link("result.sah"), resolve_soft_link("state.sah")};
  std::error_code absent;
  if (!client.present() && !output.empty()) {
    files.result = fs::is_directory(output, absent) || !output.has_filename() ? output / "result.sah" : output;
  }
  return files;
}

class Slot {
 public:
  Slot(const Choices& command_line, const std::vector<std::string>& arguments)
      : client_(arguments),
        surroundings_(surroundings_of(client_)),
        files_(files_of(client_, settle(command_line).output)),
        runner_(with_settings_files(command_line, surroundings_.folders), surroundings_, console_, true) {
    std::error_code absent;
    const std::uintmax_t earlier_bytes = fs::file_size("stderr.txt", absent);
    console_.ration(absent ? 0 : earlier_bytes);
  }

  [[noreturn]] void run() {
    try {
      runner_.supervise([this] { return work(); }, [this] { attend(); });
    } catch (const InputError& error) {
      fail(error, status::bad_input);
    } catch (const std::system_error& error) {
      fail(error, status::cannot_write);
    } catch (const std::exception& error) {
      fail(error, status::device_unusable);
    }
    if (client_.present()) client_.finish(status::success);
    // benchMT takes a job that ends within half a second for one that failed to start.
    if (surroundings_.under_benchmt) std::this_thread::sleep_for(std::chrono::duration<double>(0.6 - age_.seconds()));
    exit_now(status::success);
  }

 private:
  int work() {
    const Task task = load_task(files_);
    const Findings findings = runner_.search(task);
    deliver(task, findings);
    if (client_.present()) runner_.release_hardware();
    return status::success;
  }

  // On a full disk the findings exist only in this process, so it stays until there is room.
  void deliver(const Task& task, const Findings& findings) {
    for (bool first = true;; first = false) {
      try {
        // A client may still stop the task before it has reported its end, and clears the slot afterwards.
        return runner_.deliver(task, findings, client_.present());
      } catch (const std::system_error& error) {
        if (!client_.present() || runner_.checkpointer().save()) throw;
        if (first) console_.vital(verbosity::always, fmt::format("Waiting for the disk: {}", error.what()));
      }
      std::this_thread::sleep_for(std::chrono::seconds(1));
      runner_.brake().obey();
    }
  }

  void attend() {
    if (!client_.present()) return;
    const Client::Order order = client_.order();
    if (order == Client::Order::quit || order == Client::Order::abort) {
      runner_.halt();
      client_.leave(order);
    }
    const bool paused = order == Client::Order::pause;
    runner_.brake().pause(paused);
    client_.report_progress(runner_.checkpointer().fraction().value_or(0));
    if (paused) runner_.checkpointer().save();
    if (client_.checkpoint_due()) {
      runner_.checkpointer().save();
      client_.checkpoint_done();
    }
  }

  [[noreturn]] void fail(const std::exception& error, int status) {
    const std::string line = fmt::format("multibeam: {}", error.what());
    console_.vital(verbosity::always, line);
    if (client_.present() && status == status::bad_input) client_.finish(status);
    if (client_.present()) client_.postpone(error.what());
    if (first_stderr_ != nullptr) {
      std::fputs((printable(line) + "\n").c_str(), first_stderr_);
      std::fflush(first_stderr_);
    }
    exit_now(status);
  }

  Stopwatch age_;
  std::FILE* first_stderr_ = duplicate_stderr();
  Client client_;
  Surroundings surroundings_;
  TaskFiles files_;
  Console console_;
  Runner runner_;
};

}  // namespace

void run_slot(const Choices& command_line, const std::vector<std::string>& arguments) {
  std::error_code unreadable;
  if (!in_slot() && !fs::exists("work_unit.sah", unreadable)) {
    fmt::print(stderr, "multibeam: no workunit is named, and work_unit.sah does not exist here (see --help)\n");
    exit_now(status::bad_input);
  }
  hold_stop_signals();
  Slot(command_line, arguments).run();
}

}  // namespace mb
