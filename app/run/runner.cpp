#include "run/runner.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <system_error>
#include <utility>

#include "config/review.hpp"
#include "formats/files.hpp"
#include "formats/result.hpp"
#include "formats/workunit.hpp"
#include "run/instance_locks.hpp"
#include "run/lines.hpp"

namespace mb {
namespace {

template <class Work>
auto on_new_thread(Work work) {
  return std::async(std::launch::async, [work] {
    shut_out_timer_signal();
    return work();
  });
}

}  // namespace

Task load_task(const TaskFiles& files) {
  const Stopwatch watch;
  Workunit workunit = read_workunit(files.workunit);
  Task task{files, workunit.name, std::move(workunit.header), workunit.fingerprint};
  task.reading_seconds = watch.seconds();
  try {
    task.subject = prepare(std::move(workunit.parameters), std::move(workunit.samples));
  } catch (const InputError& error) {
    throw InputError(fmt::format("{}: {}", files.workunit.string(), error.what()));
  }
  task.smoothing_seconds = watch.seconds() - task.reading_seconds;
  return task;
}

Runner::Runner(Choices choices, Surroundings surroundings, Console& console, bool signal_lines)
    : choices_(std::move(choices)),
      surroundings_(std::move(surroundings)),
      console_(console),
      signal_level_(signal_lines ? verbosity::normal : verbosity::bests),
      checkpointer_(console.notes()) {
  const Settings settings = settle(choices_);
  console_.set_verbosity(settings.verbosity);
  checkpoint_seconds_ = settings.checkpoint_seconds;
}

int Runner::supervise(const std::function<int()>& work, const std::function<void()>& attend) {
  opening_ = on_new_thread([this] { return open_hardware(choices_, surroundings_, brake_, console_.notes()); });
  std::future<int> worker = on_new_thread(work);
  Stopwatch since_checkpoint;
  const auto tick = [this] { return std::chrono::duration<double>(std::clamp(checkpoint_seconds_.load(), 0.01, 0.1)); };
  while (worker.wait_for(tick()) != std::future_status::ready) {
    if (const int signal = pending_stop_signal()) {
      const bool saved = halt();
      console_.end_progress();
      if (saved && checkpointer_.fraction() > 0) {
        console_.vital(verbosity::normal, "Stopped at a checkpoint. The same command goes on from there.");
      }
      die_by(signal);
    }
    if (!surroundings_.under_client && since_checkpoint.seconds() >= checkpoint_seconds_) {
      checkpointer_.save();
      since_checkpoint = {};
    }
    attend();
  }
  return worker.get();
}

bool Runner::halt() {
  brake_.stop();
  delivering_.lock();
  return checkpointer_.save();
}

// What it says waits for the first sound workunit, so that a bad one gets its one line and nothing else.
Hardware& Runner::hardware() {
  if (hardware_) return *hardware_;
  Hardware& opened = hardware_.emplace(opening_.get());
  const Settings& settings = opened.settings;
  const Notes notes = console_.notes();
  console_.set_verbosity(settings.verbosity);
  checkpoint_seconds_ = settings.checkpoint_seconds;
  notes(verbosity::normal, version_line());
  notes(verbosity::normal, opened.description);
  review_choices(opened.choices,
                 {opened.device.has_value(), surroundings_.under_client, surroundings_.assignment.has_value()}, notes);
  if (settings.high_priority) {
    const std::optional<int> nice = raise_priority();
    notes(verbosity::normal, nice ? fmt::format("Priority raised to nice {}.", *nice)
                                  : "-hp has no effect: the system allows this user no higher priority.");
  }
  // Only now, so that smoothing and opening the device have had a CPU each.
  if (opened.device) cpu_lock_ = take_cpu(settings, surroundings_.shared_folder, notes);
  notes(verbosity::normal, "Build features: SETI8 " + opened.engine->features());
  return opened;
}

Findings Runner::search(const Task& task) {
  Engine& engine = *hardware().engine;
  const Parameters& parameters = task.subject.parameters;
  console_.note(verbosity::normal, fmt::format("Workunit: {:.200}", task.name));
  console_.vital(verbosity::normal, fmt::format("WU true angle range is :  {:f}", parameters.true_angle_range));

  const Stopwatch watch;
  SearchState state =
      checkpointer_.begin(task.files.checkpoint, task.fingerprint, static_cast<int>(task.subject.plan.pairs.size()));
  Log reported = state.log;
  bool restarting = state.pairs_done > 0;
  const auto on_progress = [&](const SearchState& now, double fraction) {
    if (std::exchange(restarting, false)) {
      console_.note(verbosity::normal, fmt::format("Restarted at {:.2f} percent.", 100 * fraction));
    }
    report_changes(reported, now.log, parameters);
    reported = now.log;
    checkpointer_.update(now, fraction);
  };
  try {
    SearchOutcome outcome = mb::search(task.subject, std::move(state), engine, brake_, on_progress, console_.notes());
    search_times_ = outcome.times;
    search_seconds_ = watch.seconds();
    report_end(outcome.findings, parameters);
    return std::move(outcome.findings);
  } catch (const Stopped&) {
    throw;  // `halt` saves, and the process may end in the middle of a second write
  } catch (...) {
    checkpointer_.save();
    throw;
  }
}

void Runner::deliver(const Task& task, const Findings& findings, bool may_be_repeated) {
  const Stopwatch watch;
  const std::lock_guard lock(delivering_);
  try {
    replace_file(task.files.result, format_result(task.header, findings));
  } catch (const std::system_error&) {
    checkpointer_.save();
    throw;
  }
  if (!may_be_repeated) checkpointer_.discard();
  if (hardware_->settings.profile) report_times(task, watch.seconds());
}

void Runner::report_changes(const Log& before, const Log& after, const Parameters& parameters) {
  for (std::size_t i = before.logged.size(); i < after.logged.size(); ++i) {
    console_.note(signal_level_, logged_line(after.logged[i], parameters));
  }
  if (!console_.shows(verbosity::bests)) return;
  for (const Kind kind : all_kinds) {
    if (!after.best[kind] || after.best[kind] == before.best[kind]) continue;
    console_.note(verbosity::bests, "New: " + best_line(after.best[kind]->signal, parameters));
  }
}

void Runner::report_end(const Findings& findings, const Parameters& parameters) {
  if (findings.overflow) console_.announce_overflow();
  for (const std::optional<Signal>& best : findings.best) {
    if (best) console_.vital(signal_level_, best_line(*best, parameters));
  }
  for (const std::string& line : count_lines(findings)) console_.vital(signal_level_, line);
}

void Runner::report_times(const Task& task, double writing_seconds) {
  const auto stage = [this](std::string_view name, double seconds) {
    console_.vital(verbosity::always, fmt::format("{:9.1f} ms  {}", 1000 * seconds, name));
  };
  console_.vital(verbosity::always, "Profile, in wall time. The first four stages overlap, two and two.");
  stage("reading", task.reading_seconds);
  stage("smoothing and planning", task.smoothing_seconds);
  stage("listing devices", std::exchange(hardware_->listing_seconds, 0));
  stage("making the context", std::exchange(hardware_->context_seconds, 0));
  stage("searching", search_seconds_);
  stage("  kernels and buffers", search_times_.opening);
  stage(fmt::format("  screening {} slabs", search_times_.slabs), search_times_.screening);
  stage(fmt::format("  measuring {} candidates", search_times_.measured), search_times_.measuring);
  stage("  canaries", search_times_.canaries);
  stage("  spot check, on the device", search_times_.spot_screening);
  stage("  spot check, on the host beside a slab", search_times_.spot_measuring);
  stage("writing", writing_seconds);
  stage("since the start", since_start_.seconds());
  std::string margins = "Most of a margin that a screened value used:";
  for (const Kind kind : all_kinds)
    margins += fmt::format(" {} {:.0f}%", name_of(kind), 100 * search_times_.worst_claims[kind]);
  console_.vital(verbosity::always, margins);
  for (const std::string& line : hardware_->engine->profile()) console_.vital(verbosity::always, line);
}

}  // namespace mb
