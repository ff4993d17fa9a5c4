#include "bench/runner.hpp"

#include <fmt/core.h>

#include "bench/process.hpp"
#include "formats/files.hpp"
#include "formats/text.hpp"

namespace mb {
namespace fs = std::filesystem;
namespace {

// A checkpoint that stayed would shorten the next run.
void clear_slot(const fs::path& slot) {
  for (const fs::path& file : std::vector<fs::path>(fs::directory_iterator(slot), {})) {
    const std::string name = file.filename();
    const bool of_a_run =
        name.ends_with(".sah") || name.starts_with("state") || name.starts_with("boinc_") || name.starts_with("stderr");
    if (of_a_run && name != "wisdom.sah") fs::remove_all(file);
  }
}

std::string text_if_any(const fs::path& file) {
  try {
    return read_file(file, 128 << 20);
  } catch (const InputError&) {
    return "";
  }
}

std::string with_last_message(const std::string& failure, std::string_view messages) {
  const std::string_view last = trimmed(split_at(trimmed(messages), '\n').back());
  return last.empty() ? failure : fmt::format("{} ({:.160})", failure, printable(last));
}

}  // namespace

fs::path AppRunner::slot_of(const fs::path& program) {
  if (slots_.contains(program)) return slots_[program];
  const fs::path slot = folder_ / std::to_string(slots_.size());
  fs::create_directory(slot);
  // The older OpenCL applications read their kernels from the working directory.
  std::error_code unreadable;
  for (const auto& entry : fs::directory_iterator(fs::absolute(program).parent_path(), unreadable)) {
    if (entry.path().extension() == ".cl") fs::copy(entry.path(), slot, unreadable);
  }
  return slots_[program] = slot;
}

Run AppRunner::run(const Contender& contender, const Workload& job, double timeout_seconds) {
  const fs::path slot = slot_of(contender.program);
  clear_slot(slot);
  replace_file(slot / "work_unit.sah", job.text);
  Command command{.arguments = {fs::absolute(contender.program)}, .folder = slot, .timeout_seconds = timeout_seconds};
  command.arguments.insert(command.arguments.end(), contender.switches.begin(), contender.switches.end());
  if (profiles_ == Profiles::hidden) command.environment["XDG_CONFIG_HOME"] = slot;

  Outcome outcome;
  try {
    outcome = run_process(command);
  } catch (const std::system_error& error) {
    return {.failure = error.what()};
  }
  Run run{.wall_seconds = outcome.wall_seconds,
          .cpu_seconds = outcome.cpu_seconds,
          .timed_out = outcome.timed_out,
          .result = text_if_any(slot / "result.sah"),
          .messages = outcome.err + text_if_any(slot / "stderr.txt")};
  if (outcome.timed_out) {
    run.failure = outcome.ending();
  } else if (!outcome.succeeded() || run.result.empty()) {
    run.failure = with_last_message(outcome.succeeded() ? "no result" : outcome.ending(), run.messages);
  }
  return run;
}

}  // namespace mb
