#include <fmt/core.h>

#include <string>
#include <vector>

#include "boinc/client.hpp"
#include "config/choices.hpp"
#include "config/help.hpp"
#include "run/batch.hpp"
#include "run/lines.hpp"
#include "run/self_test.hpp"
#include "run/slot.hpp"

int main(int argc, char** argv) {
  mb::prepare_drivers();
  const std::vector<std::string> arguments(argv + 1, argv + argc);
  const mb::CommandLine line = mb::parse_command_line(arguments, mb::in_slot());
  const mb::Settings settings = mb::settle(line.choices);
  if (settings.help) {
    fmt::print("{}", mb::help_text());
  } else if (settings.version) {
    fmt::print("{}\n", mb::version_line());
  } else if (settings.list_devices) {
    fmt::print("{}", mb::device_table(mb::list_devices()));
  } else if (settings.self_test || settings.stress_seconds > 0) {
    mb::run_self_test(line.choices, line.workunits);
  } else if (line.workunits.empty()) {
    mb::run_slot(line.choices, arguments);
  } else {
    mb::run_batch(line.choices, line.workunits);
  }
}
