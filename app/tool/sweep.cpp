#include "bench/sweep.hpp"

#include <fmt/core.h>

#include <CLI/CLI.hpp>

#include "bench/process.hpp"
#include "bench/sweep_outputs.hpp"
#include "formats/files.hpp"
#include "page/output.hpp"
#include "system/operating_system.hpp"
#include "tool/commands.hpp"

namespace mb {
namespace {

constexpr std::uintmax_t max_file_bytes = 1 << 30;

struct SweepArguments {
  std::vector<std::string> workunits;
  std::vector<std::string> factors;
  std::string base;
  std::string application = own_application();
  std::string page = "sweep.html";
  bool one_at_a_time = false;
  bool restart = false;
  double size = 1;
  SweepOptions options;
};

Journal open_journal(const std::filesystem::path& path, const SweepArguments& arguments) {
  const std::string application = digest(read_file(arguments.application, max_file_bytes));
  if (arguments.restart || !std::filesystem::exists(path)) return {.application = application};
  try {
    Journal journal = parse_file(path, max_file_bytes, parse_journal);
    if (journal.application != application) throw InputError(path.string() + " is of another build of the application");
    fmt::print(stderr, "Going on from {}.\n", path.string());
    return journal;
  } catch (const InputError& error) {
    throw InputError(fmt::format("{}; name another page, or give --restart", error.what()));
  }
}

bool sweep(const SweepArguments& arguments) {
  hold_stop_signals();
  const auto journal_path = std::filesystem::path(arguments.page).replace_extension(".journal");
  check_outputs({arguments.page, journal_path});
  std::vector<Factor> factors(arguments.factors.size());
  std::ranges::transform(arguments.factors, factors.begin(), parse_factor);
  const SweepPlan plan = plan_sweep(Line(arguments.base), std::move(factors), !arguments.one_at_a_time);
  Journal journal = open_journal(journal_path, arguments);
  ProgramTestbed testbed({.program = arguments.application}, read_jobs(arguments.workunits));
  testbed.resize(arguments.size);

  SweepOptions options = arguments.options;
  options.save = [&](const Journal& now) { replace_file(journal_path, format_journal(now)); };
  fmt::print(stderr, "The sweep has {} lines, and up to {} runs. Ctrl-C stops it, and the same command goes on.\n",
             plan.lines().size(), plan.lines().size() * testbed.jobs().size() * (options.repeats + 1));
  bool complete = true;
  try {
    run_sweep(testbed, plan, options, journal);
  } catch (const Interrupted&) {
    complete = false;
  }
  write_output(arguments.page, sweep_page(plan, journal, testbed.jobs(), complete));
  fmt::print(arguments.page == "-" ? stderr : stdout, "{}", sweep_text(plan, journal, testbed.jobs()));
  fmt::print(stderr, "{}Wrote {}.\n", complete ? "" : "Stopped before the end. ", arguments.page);
  return complete;
}

}  // namespace

void add_sweep_command(CLI::App& tool) {
  const auto arguments = std::make_shared<SweepArguments>();
  CLI::App& command = *tool.add_subcommand("sweep", "Time lists of values for switches, and draw their effects");
  CLI::Option* workunits =
      command.add_option("WORKUNITS", arguments->workunits, "Files or folders; without any, the standard set");
  command.add_option("--vary", arguments->factors, "Such as sbs=256,512,default or portable. May be repeated")
      ->required()
      ->allow_extra_args(false);
  command.add_flag("--one-at-a-time", arguments->one_at_a_time, "Try each value by itself, not in every combination");
  command.add_option("--base", arguments->base, "Switches for every run, such as \"-device 1\"");
  command.add_option("-o,--out", arguments->page, "The page (sweep.html). The times are kept beside it, as .journal");
  command.add_flag("--restart", arguments->restart, "Discard those times");
  command.add_option("--repeats", arguments->options.repeats, "Timed runs of each line on each workunit (3)")
      ->check(CLI::Range(2, 1000));
  command.add_option("--size", arguments->size, "The standard set's part of a real workunit's search (1)")
      ->check(CLI::Range(0.0001, 1.0))
      ->excludes(workunits);
  command.add_option("--timeout", arguments->options.timeout_seconds, "Seconds after which a run counts as hung")
      ->check(CLI::PositiveNumber);
  command.add_option("--app", arguments->application, "Another build of multibeam")->check(CLI::ExistingFile);
  command.callback([arguments] {
    if (!sweep(*arguments)) throw CLI::RuntimeError(1);
  });
}

}  // namespace mb
