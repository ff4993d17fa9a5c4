#pragma once

#include <span>
#include <string>
#include <string_view>

#include "config/settings.hpp"

namespace mb {

/// One member of Settings, as a number. Switches that set the same member share a Field.
struct Field {
  double (*get)(const Settings&);
  void (*set)(Settings&, double);
};

/// What follows a switch's name.
enum class Operand {
  none,
  whole,
  real,
  word,   ///< one of those between the bars of Switch::operands; the value is its position
  shape,  ///< three whole numbers; the value is their product
  path,
};

/// When a switch has an effect.
enum class Scope {
  always,
  opencl,        ///< with the OpenCL engine
  cpu,           ///< with the CPU engine
  standalone,    ///< without a BOINC client
  command_line,  ///< not in a settings file
  never,
};

/// The top of a range that only the device limits. The engine brings such a value within reach, and says so.
inline constexpr double unlimited = 1 << 30;

struct Switch {
  std::string_view name;  ///< without a dash
  Operand operand = Operand::none;
  std::string_view operands;  ///< as the help shows them
  double low = 0;             ///< the range; without an operand, `low` is the value that the switch sets
  double high = 0;
  const Field* field = nullptr;
  Scope scope = Scope::always;
  std::string_view help;
  std::string_view alias;
};

struct SwitchGroup {
  std::string_view title;
  std::span<const Switch> switches;
};

/// The one table of switches.
std::span<const SwitchGroup> switch_groups();

/// By its name or alias, without dashes, in either case, and with - for _. Null if there is none.
/// The rows of -tune are named "tune 1", "tune 2" and, for any other kernel, "tune".
const Switch* find_switch(std::string_view name);
/// The switch that a misspelt name most likely means.
const Switch& nearest_switch(std::string_view name);

/// A value as it is typed after the switch, or "automatic".
std::string format_value(const Switch& what, double value);

}  // namespace mb
