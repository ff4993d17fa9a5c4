#include "tool/commands.hpp"

#include <fmt/core.h>

#include <CLI/CLI.hpp>

#include "formats/text.hpp"

namespace mb {
namespace {

/// In the order of --help.
void add_commands(CLI::App& tool) {
  add_split_command(tool);
  add_report_command(tool);
  add_tune_command(tool);
  add_bench_command(tool);
  add_sweep_command(tool);
  add_compare_command(tool);
  add_make_command(tool);
  add_demo_command(tool);
  add_install_command(tool);
}

}  // namespace

int run_tool(int argc, char** argv) {
  try {
    CLI::App tool("Tools that go with the Multibeam signal search.", "mbtool");
    tool.set_version_flag("--version", "mbtool " MULTIBEAM_VERSION);
    tool.require_subcommand(0, 1);
    add_commands(tool);
    try {
      tool.parse(argc, argv);
    } catch (const CLI::RuntimeError& ending) {
      return ending.get_exit_code();
    } catch (const CLI::ParseError& error) {
      return tool.exit(error) == 0 ? 0 : trouble_status;
    }
    if (!tool.get_subcommands().empty()) return 0;
    fmt::print(stderr, "{}", tool.help());
  } catch (const std::exception& error) {
    fmt::print(stderr, "mbtool: {}\n", printable(error.what()));
  }
  return trouble_status;
}

}  // namespace mb
