#include "config/help.hpp"

#include <fmt/format.h>

#include "config/switches.hpp"
#include "config/text.hpp"

namespace mb {
namespace {

constexpr std::string_view usage = R"(Usage: multibeam [switches] [WORKUNIT...] [-o RESULT_OR_FOLDER]

Searches SETI@home MultiBeam workunits, or folders of .wu files, and writes NAME.result.sah for each
in the working directory. With none named it reads work_unit.sah and writes result.sah and stderr.txt,
as BOINC expects. Switches take one dash or two, may also stand in mb_cmdline.txt, and never change
a result.
)";

std::string synopsis(const Switch& what) {
  return fmt::format("-{}{}{}", what.name, what.operands.empty() ? "" : " ", what.operands);
}

std::string description(const Switch& what) {
  std::string text(what.help);
  if (what.scope == Scope::never) return "No effect. " + text;
  if (!what.alias.empty()) text += fmt::format(" Also spelled -{}.", what.alias);
  if (what.operand == Operand::none || what.operand == Operand::path) return text;
  const std::string initial = format_value(what, what.field->get({}));
  if (what.operand == Operand::word || what.high >= unlimited) return fmt::format("{} Default: {}.", text, initial);
  return fmt::format("{} From {} to {}; default: {}.", text, what.low, what.high, initial);
}

}  // namespace

std::string help_text() {
  constexpr std::size_t indent = 29;
  constexpr std::size_t width = 100;
  std::string text(usage);
  for (const SwitchGroup& group : switch_groups()) {
    text += fmt::format("\n{}:\n", group.title);
    for (const Switch& what : group.switches) {
      std::string line = fmt::format("  {:{}}", synopsis(what), indent - 2);
      for (const std::string& word : split(description(what), " ")) {
        if (line.size() + 1 + word.size() > width) {
          text += line + "\n";
          line.assign(indent, ' ');
        }
        line += " " + word;
      }
      text += line + "\n";
    }
  }
  return text;
}

std::string switch_tables() {
  std::string text;
  for (const SwitchGroup& group : switch_groups()) {
    text += fmt::format("\n### {}\n\n| switch | meaning |\n| --- | --- |\n", group.title);
    for (const Switch& what : group.switches) {
      text += fmt::format("| `{}` | {} |\n", fmt::join(split(synopsis(what), "|"), "\\|"), description(what));
    }
  }
  return text;
}

}  // namespace mb
