#include <fmt/core.h>

#include <CLI/CLI.hpp>

#include "bench/benchmark_outputs.hpp"
#include "bench/process.hpp"
#include "formats/text.hpp"
#include "page/output.hpp"
#include "system/operating_system.hpp"
#include "tool/commands.hpp"

namespace mb {
namespace {

struct BenchOptions {
  std::vector<std::string> workunits;
  std::vector<std::string> entries;
  std::vector<std::string> references;
  std::string config;
  std::string csv;
  std::string json;
  int device = 0;
  int warm_ups = 1;
  int repeats = 0;
  double size = 1;
  double timeout_seconds = 7200;
};

Benchmark benchmark_of(BenchOptions options) {
  Benchmark benchmark{.warm_ups = options.warm_ups, .timeout_seconds = options.timeout_seconds};
  if (!options.config.empty()) {
    const BenchConfig config = read_bench_config(options.config, options.device);
    for (const std::string& note : config.notes) fmt::print(stderr, "{}\n", printable(note));
    benchmark.contenders = config.contenders;
    options.references.push_back(config.reference_folder);
    if (options.repeats == 0) options.repeats = config.repeats;
  } else if (options.entries.empty()) {
    options.entries = {"defaults"};
  }
  for (const std::string& entry : options.entries) {
    benchmark.contenders.push_back(parse_contender(entry, own_application()));
  }
  if (options.repeats > 0) benchmark.repeats = options.repeats;
  benchmark.jobs =
      options.workunits.empty() ? standard_jobs(options.size) : read_jobs(options.workunits, options.references);
  return benchmark;
}

bool run_bench(const BenchOptions& options) {
  hold_stop_signals();
  check_outputs({options.csv, options.json});
  const Benchmark benchmark = benchmark_of(options);
  const Scores scores = run_benchmark(benchmark);
  std::FILE* const stream = options.csv == "-" || options.json == "-" ? stderr : stdout;
  if (options.workunits.empty()) fmt::print(stream, "The standard set, at size {}.\n", options.size);
  fmt::print(stream, "{}", benchmark_text(benchmark, scores));
  if (!options.csv.empty()) write_output(options.csv, benchmark_csv(benchmark, scores));
  if (!options.json.empty()) write_output(options.json, benchmark_json(benchmark, scores));
  return scores.all_valid() && !scores.interrupted;
}

}  // namespace

void add_bench_command(CLI::App& tool) {
  const auto options = std::make_shared<BenchOptions>();
  CLI::App& command = *tool.add_subcommand("bench", "Time applications or lines of switches, and check their results");
  CLI::Option* workunits =
      command.add_option("WORKUNITS", options->workunits, "Files or folders; without any, the standard set");
  command
      .add_option("-e,--entry", options->entries, "\"defaults\", \"SWITCHES\" or \"PROGRAM SWITCHES\". May be repeated")
      ->allow_extra_args(false);
  CLI::Option* config = command.add_option("--config", options->config, "Take entries from benchMT's BenchCFG file");
  command.add_option("--device", options->device, "The GPU for that file's GPU applications")->needs(config);
  command.add_option("--references", options->references, "A further folder of reference results")
      ->check(CLI::ExistingDirectory)
      ->allow_extra_args(false);
  command.add_option("--repeats", options->repeats, "Timed runs of each entry on each workunit (3)")
      ->check(CLI::Range(1, 1000));
  command.add_option("--warm-ups", options->warm_ups, "Runs before those (1)")->check(CLI::Range(0, 100));
  command.add_option("--size", options->size, "The standard set's part of a real workunit's search (1)")
      ->check(CLI::Range(0.0001, 1.0))
      ->excludes(workunits);
  command.add_option("--timeout", options->timeout_seconds, "Seconds after which a run counts as hung (7200)")
      ->check(CLI::PositiveNumber);
  command.add_option("--csv", options->csv, "Write the figures to this file, or with - to standard output");
  command.add_option("--json", options->json, "Likewise, as JSON");
  command.footer("Exit status: 0 all results are strongly similar, 1 not so, 2 nothing was run.");
  command.callback([options] {
    if (!run_bench(*options)) throw CLI::RuntimeError(1);
  });
}

}  // namespace mb
