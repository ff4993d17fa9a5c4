#include "config/review.hpp"

#include <fmt/core.h>

#include <algorithm>

namespace mb {
namespace {

std::string complaint(const Choice& choice, const Settings& settings) {
  std::string line = fmt::format("{:.80} ({}): {}", choice.text, choice.source, choice.problem);
  if (choice.text.empty()) line = choice.problem;
  const Switch* what = choice.what;
  if (what == nullptr || what->field == nullptr || what->operand == Operand::none) return line;
  const double used = what->field->get(settings);
  return line + "; using " + (used < what->low ? "the automatic value" : format_value(*what, used));
}

// Empty if it has an effect.
std::string why_idle(const Switch& what, const Settings& settings, const Circumstances& circumstances) {
  if (what.scope == Scope::never) return fmt::format("here. {}", what.help);
  const bool picks_hardware = what.name == "device" || what.name == "cpu" || what.name == "nthreads";
  if (picks_hardware && circumstances.assigned) return "on what BOINC has assigned.";
  if (what.scope == Scope::opencl && !circumstances.opencl) return "on the CPU engine.";
  if (what.scope == Scope::cpu && circumstances.opencl) return "on an OpenCL device.";
  if (what.scope == Scope::standalone && circumstances.under_client) return "under BOINC.";
  if (what.name == "total_GPU_instances_num" && !settings.cpu_lock) return "without -cpu_lock.";
  return {};
}

bool wins(Choices::const_iterator choice, Choices::const_iterator end) {
  return std::none_of(choice + 1, end,
                      [&](const Choice& later) { return later.value && later.what->field == choice->what->field; });
}

}  // namespace

void review_choices(const Choices& choices, const Circumstances& circumstances, const Notes& notes) {
  const Settings settings = settle(choices);
  std::vector<std::pair<std::string, std::string>> changes_by_source;
  for (auto choice = choices.begin(); choice != choices.end(); ++choice) {
    if (!choice->problem.empty()) {
      notes(verbosity::always, complaint(*choice, settings));
    } else if (const std::string why = why_idle(*choice->what, settings, circumstances); !why.empty()) {
      notes(verbosity::normal, fmt::format("{:.80} ({}) has no effect {}", choice->text, choice->source, why));
    } else if (choice->value && wins(choice, choices.end()) && choice->value != choice->what->field->get({})) {
      if (changes_by_source.empty() || changes_by_source.back().first != choice->source) {
        changes_by_source.emplace_back(choice->source, "");
      }
      changes_by_source.back().second += " " + choice->text;
    }
  }
  for (const auto& [source, changes] : changes_by_source) {
    notes(verbosity::normal, fmt::format("Settings from {}:{}", source, changes));
  }
}

}  // namespace mb
