#pragma once

#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "config/switches.hpp"

namespace mb {

inline constexpr std::string_view command_line_source = "command line";

/// One switch as somebody gave it.
struct Choice {
  const Switch* what = nullptr;  ///< null if the words are no switch
  std::string text;              ///< such as "-sbs 256"
  std::string source;            ///< such as "mb_cmdline.txt"
  std::optional<double> value;   ///< within the switch's range; none if it is malformed
  std::string path;              ///< the operand of -o
  std::string problem;           ///< empty if all is well
};

/// Later ones win.
using Choices = std::vector<Choice>;

/// Never fails: whatever is wrong becomes a Choice with a problem.
Choices parse_switches(std::span<const std::string> words, std::string_view source);

struct CommandLine {
  Choices choices;
  std::vector<std::string> workunits;
};

/// In a BOINC slot, a word that names no file is a stray one, and not a workunit.
CommandLine parse_command_line(std::span<const std::string> arguments, bool in_slot);

/// `defaults` with the choices laid over them.
Settings settle(const Choices& choices, Settings defaults = {});

}  // namespace mb
