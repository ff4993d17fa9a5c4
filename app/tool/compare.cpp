#include <fmt/core.h>

#include <CLI/CLI.hpp>

#include "formats/result.hpp"
#include "science/comparison.hpp"
#include "tool/commands.hpp"
#include "tool/differences.hpp"

namespace mb {
namespace {

struct CompareOptions {
  std::string first;
  std::string second;
  double min_quality = 0;
};

bool run_compare(const CompareOptions& options) {
  const Result a = read_result(options.first);
  const Result b = read_result(options.second);
  const std::vector<Entry> first = entries_of(a.findings, a.blank_gaussian);
  const std::vector<Entry> second = entries_of(b.findings, b.blank_gaussian);
  const Comparison comparison = compare(first, second);

  if (a.name != b.name) fmt::print("A is of the workunit \"{}\", and B of \"{}\".\n", a.name, b.name);
  fmt::print("{}", describe_comparison(first, second, comparison));
  return comparison.verdict == Verdict::strongly_similar && comparison.quality >= options.min_quality;
}

}  // namespace

void add_compare_command(CLI::App& tool) {
  const auto options = std::make_shared<CompareOptions>();
  CLI::App& command = *tool.add_subcommand("compare", "Judge two results as the validator does, and list what differs");
  command.add_option("A", options->first, "A result file")->required();
  command.add_option("B", options->second, "Another")->required();
  command.add_option("--min-q", options->min_quality, "Also fail if Q is below this percentage")
      ->check(CLI::Range(0.0, 100.0));
  command.footer("Exit status: 0 strongly similar, 1 weakly similar or different, 2 a file cannot be read.");
  command.callback([options] {
    if (!run_compare(*options)) throw CLI::RuntimeError(1);
  });
}

}  // namespace mb
