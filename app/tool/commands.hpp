#pragma once

namespace CLI {
class App;
}

namespace mb {

// Each adds a subcommand whose callback does the work. A callback that throws ends the program with the message and
// `trouble_status`; CLI::RuntimeError(status) ends it with that status and no message.
void add_bench_command(CLI::App& tool);
void add_compare_command(CLI::App& tool);
void add_demo_command(CLI::App& tool);
void add_install_command(CLI::App& tool);
void add_make_command(CLI::App& tool);
void add_report_command(CLI::App& tool);
void add_split_command(CLI::App& tool);
void add_sweep_command(CLI::App& tool);
void add_tune_command(CLI::App& tool);

inline constexpr int trouble_status = 2;

/// All of mbtool. Returns its exit status.
int run_tool(int argc, char** argv);

}  // namespace mb
