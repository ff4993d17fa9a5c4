#include <fmt/core.h>

#include <CLI/CLI.hpp>

#include "formats/text.hpp"
#include "page/output.hpp"
#include "report/outputs.hpp"
#include "tool/commands.hpp"

namespace mb {
namespace {

struct ReportOptions {
  std::vector<std::string> results;
  std::vector<std::string> workunit_folders;
  std::string page;
  std::string csv;
  std::string json;
  int waterfalls = 8;
};

std::vector<std::filesystem::path> paths_of(const std::vector<std::string>& names) {
  return {names.begin(), names.end()};
}

bool run_report(ReportOptions options) {
  if (options.page.empty() && options.csv.empty() && options.json.empty()) options.page = "report.html";
  check_outputs({options.page, options.csv, options.json});
  const Survey survey = read_survey(find_results(paths_of(options.results)));
  for (const std::string& message : survey.unreadable) fmt::print(stderr, "mbtool: {}\n", printable(message));
  if (survey.results.empty()) throw CLI::RuntimeError(trouble_status);

  const std::vector<Group> groups = group_detections(survey.results);
  if (!options.csv.empty()) write_output(options.csv, signals_csv(groups));
  if (!options.json.empty()) write_output(options.json, signals_json(survey, groups));
  if (!options.page.empty()) {
    const auto waterfalls = make_waterfalls(groups, options.waterfalls, paths_of(options.workunit_folders));
    write_output(options.page, report_page(survey, groups, waterfalls));
    fmt::print(stderr, "Wrote {} (results: {}, signals: {}).\n", options.page, survey.results.size(), groups.size());
  }
  return survey.unreadable.empty();
}

}  // namespace

void add_report_command(CLI::App& tool) {
  const auto options = std::make_shared<ReportOptions>();
  CLI::App& command = *tool.add_subcommand("report", "Show the signals of results on a page, or export them");
  command.add_option("RESULTS", options->results, "Result files, or folders of them")->required();
  command.add_option("-o,--out", options->page, "The page; report.html if no output is named");
  command.add_option("--csv", options->csv, "Write every detection to this file, or with - to standard output");
  command.add_option("--json", options->json, "Likewise, as JSON");
  command.add_option("--workunits", options->workunit_folders, "A folder of workunits, if not that of the results")
      ->check(CLI::ExistingDirectory)
      ->allow_extra_args(false);
  command.add_option("--waterfalls", options->waterfalls, "How many of the strongest signals get a waterfall")
      ->check(CLI::Range(0, 1000))
      ->capture_default_str();
  command.footer("Exit status: 0 done, 1 done without some unreadable results, 2 nothing written.");
  command.callback([options] {
    if (!run_report(*options)) throw CLI::RuntimeError(1);
  });
}

}  // namespace mb
