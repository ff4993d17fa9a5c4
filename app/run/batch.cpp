#include "run/batch.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <map>
#include <set>
#include <system_error>

#include "boinc/client.hpp"
#include "config/user_folders.hpp"
#include "formats/text.hpp"
#include "run/lines.hpp"
#include "run/runner.hpp"

namespace mb {
namespace {

namespace fs = std::filesystem;

bool is_folder(const fs::path& path) {
  std::error_code unreadable;
  return fs::is_directory(path, unreadable);
}

// A folder without workunits stays in the list, to be refused in its turn.
std::vector<fs::path> workunits_named(const std::vector<std::string>& names) {
  std::vector<fs::path> workunits;
  for (const std::string& name : names) {
    std::vector<fs::path> inside;
    std::error_code no_folder;
    for (const auto& entry : fs::directory_iterator(name, no_folder)) {
      if (entry.path().extension() == ".wu") inside.push_back(entry.path());
    }
    std::ranges::sort(inside);
    if (inside.empty()) inside.emplace_back(name);
    workunits.insert(workunits.end(), inside.begin(), inside.end());
  }
  return workunits;
}

TaskFiles files_for(const fs::path& workunit, const fs::path& output, bool output_is_folder) {
  // Real workunits' names are full of dots, and have no extension.
  const bool has_extension = workunit.extension() == ".wu" || workunit.extension() == ".sah";
  const std::string name = has_extension ? workunit.stem() : workunit.filename();
  const fs::path result = output_is_folder ? output / (name + ".result.sah") : output;
  std::error_code absent;
  const fs::path folder = fs::is_other(result, absent) ? fs::path() : result.parent_path();
  return {workunit, result, folder / (name + ".state.sah")};
}

class Batch {
 public:
  Batch(const std::vector<std::string>& names, const fs::path& output, Runner& runner, Console& console)
      : runner_(runner), console_(console) {
    const std::vector<fs::path> workunits = workunits_named(names);
    const bool to_folder = !output.has_filename() || is_folder(output) || names.size() > 1 || is_folder(names[0]);
    for (const fs::path& workunit : workunits) files_.push_back(files_for(workunit, output, to_folder));
  }

  int run() {
    int worst = status::success;
    next_ = std::async(std::launch::deferred, load_task, files_[0]);
    for (std::size_t i = 0; i < files_.size(); ++i) {
      try {
        run_task(i);
      } catch (const InputError& error) {
        worst = std::max(worst, fail(error, status::bad_input));
      } catch (const std::system_error& error) {
        worst = std::max(worst, fail(error, status::cannot_write));
      } catch (const Stopped&) {
        throw;
      } catch (const std::exception& error) {
        return fail(error, status::device_unusable);
      }
    }
    if (worst == status::cannot_write) return worst;
    while (!finished_.empty()) forget(*finished_.begin());
    return worst;
  }

 private:
  void run_task(std::size_t i) {
    std::future<Task> loading = std::move(next_);
    loading.wait();
    if (i + 1 < files_.size()) next_ = std::async(std::launch::async, load_task, files_[i + 1]);
    const TaskFiles& files = files_[i];
    if (is_folder(files.workunit)) throw InputError(files.workunit.string() + ": the folder holds no .wu file");
    const Task task = loading.get();
    claim_result(files);
    forget(files.checkpoint);  // a workunit that is named twice is searched twice

    const std::string label = files.workunit.filename();
    console_.begin_progress(files_.size() > 1 ? fmt::format("{}/{} {}", i + 1, files_.size(), label) : label);
    const Findings findings = runner_.search(task);
    console_.end_progress();
    console_.print(signal_list(files.workunit.string(), findings, task.subject.parameters));
    const bool more_follow = i + 1 < files_.size();
    runner_.deliver(task, findings, more_follow);
    if (more_follow && runner_.checkpointer().save()) finished_.insert(files.checkpoint);
    console_.print(fmt::format("Result: {}\n", printable(files.result.string())));
  }

  void forget(const fs::path& checkpoint) {
    std::error_code absent;
    if (const auto kept = finished_.extract(checkpoint)) fs::remove(kept.value(), absent);
  }

  // Before the search, so that no work is done in vain.
  void claim_result(const TaskFiles& files) {
    std::error_code failure;
    if (fs::is_other(files.result, failure)) return;
    if (fs::equivalent(files.workunit, files.result, failure)) {
      throw InputError(files.workunit.string() + ": its result would overwrite it; give another -o");
    }
    const auto [claim, is_new] = claims_.emplace(files.result, files.workunit);
    if (!is_new && !fs::equivalent(claim->second, files.workunit, failure)) {
      throw InputError(fmt::format("{}: its result would overwrite that of {}; rename it, or run it with another -o",
                                   files.workunit.string(), claim->second.string()));
    }
    const fs::path folder = files.result.has_parent_path() ? files.result.parent_path() : ".";
    fs::create_directories(folder, failure);
    if (failure) throw std::system_error(failure, "cannot make the folder " + folder.string());
    require_writable(folder);
  }

  int fail(const std::exception& error, int status) {
    console_.end_progress();
    console_.vital(verbosity::always, fmt::format("multibeam: {}", error.what()));
    return status;
  }

  Runner& runner_;
  Console& console_;
  std::vector<TaskFiles> files_;
  std::future<Task> next_;
  std::map<fs::path, fs::path> claims_;  ///< each result's workunit
  /// Checkpoints of finished workunits. They stay until the end, so that a stopped run does not search those again.
  std::set<fs::path> finished_;
};

}  // namespace

void run_batch(const Choices& command_line, const std::vector<std::string>& names) {
  hold_stop_signals();
  const Surroundings surroundings{.folders = {.user = user_config_folder(), .resolve = resolve_soft_link},
                                  .shared_folder = user_cache_folder()};
  Console console;
  Runner runner(with_settings_files(command_line, surroundings.folders), surroundings, console, !stderr_is_terminal());
  Batch batch(names, settle(command_line).output, runner, console);
  const auto show_progress = [&] {
    if (const std::optional<double> fraction = runner.checkpointer().fraction()) console.show_progress(*fraction);
  };
  exit_now(runner.supervise([&] { return batch.run(); }, show_progress));
}

}  // namespace mb
