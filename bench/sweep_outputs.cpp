#include "bench/sweep_outputs.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <nlohmann/json.hpp>

#include "formats/text.hpp"
#include "page/page.hpp"

namespace mb {
namespace {

constexpr std::string_view script =
#include "embedded/sweep.js.inc"
    ;

std::string verdict_of(const Factor& factor, const Effect& effect) {
  std::vector<std::string> fastest;
  std::vector<double> values;
  for (std::size_t level = 0; level < factor.levels.size(); ++level) {
    if (!effect.levels[level]) continue;
    values.push_back(effect.levels[level]->value);
    if (std::ranges::count(effect.slower, level) == 0) fastest.push_back(factor.levels[level].label);
  }
  if (values.size() < 2) return "too few values ran";
  if (effect.slower.empty()) return "no difference";
  const auto [low, high] = std::ranges::minmax(values);
  return fmt::format("best at {}, worst +{:.0f}%", fmt::join(fastest, " or "), 100 * std::expm1(high - low));
}

std::string skipped(const Journal& journal, const Line& line) {
  const auto record = journal.lines.find(line.text());
  return record == journal.lines.end() ? "" : record->second.skipped;
}

Json json_of(const std::optional<Change>& change) {
  if (!change) return nullptr;
  return {{"value", 100 * std::expm1(change->value)},
          {"error", 100 * std::exp(change->value) * change->error},
          {"real", change->real}};
}

Json pairs_of(const SweepPlan& plan, const SweepAnalysis& analysis) {
  Json pairs = Json::array();
  for (std::size_t across = 0; plan.grid && across < plan.factors.size(); ++across) {
    for (std::size_t up = across + 1; up < plan.factors.size(); ++up) {
      Json cells;
      for (std::size_t row = 0; row < plan.factors[up].levels.size(); ++row) {
        for (std::size_t column = 0; column < plan.factors[across].levels.size(); ++column) {
          cells[row][column] = json_of(analysis.pair(across, column, up, row));
        }
      }
      pairs.push_back({{"across", across}, {"up", up}, {"cells", cells}});
    }
  }
  return pairs;
}

Json scope_of(const SweepPlan& plan, const SweepAnalysis& analysis, const std::string& name) {
  Json scope{{"name", name},
             {"seconds", analysis.base_seconds()},
             {"noise", 100 * analysis.noise()},
             {"best", analysis.best().text()},
             {"pairs", pairs_of(plan, analysis)}};
  for (const Line& line : plan.lines()) scope["lines"].push_back(json_of(analysis.change(line)));
  for (std::size_t factor = 0; factor < plan.factors.size(); ++factor) {
    const Effect effect = analysis.effect(factor);
    Json levels;
    for (const auto& level : effect.levels) levels.push_back(json_of(level));
    scope["effects"].push_back(
        {{"levels", levels}, {"slower", effect.slower}, {"verdict", verdict_of(plan.factors[factor], effect)}});
  }
  return scope;
}

}  // namespace

std::string sweep_page(const SweepPlan& plan, const Journal& journal, std::span<const Workload> jobs, bool complete) {
  Json data{{"device", journal.device}, {"grid", plan.grid}, {"complete", complete}, {"workunits", jobs.size()}};
  std::size_t runs = 0;
  for (const Line& line : plan.lines()) {
    data["lines"].push_back({{"text", line.text()}, {"skipped", skipped(journal, line)}});
    if (!journal.lines.contains(line.text())) continue;
    for (const auto& [job, seconds] : journal.lines.at(line.text()).seconds) runs += seconds.size();
  }
  data["runs"] = runs;
  for (const Factor& factor : plan.factors) {
    std::vector<std::string> labels(factor.levels.size());
    std::ranges::transform(factor.levels, labels.begin(), &Factor::Level::label);
    data["factors"].push_back({{"name", factor.name}, {"labels", labels}});
  }
  data["all"] = scope_of(plan, SweepAnalysis(plan, journal, jobs, ""), "All classes");
  for (const std::string& name : classes_of(jobs)) {
    data["classes"].push_back(scope_of(plan, SweepAnalysis(plan, journal, jobs, name), name));
  }
  return make_page(script, data);
}

std::string sweep_text(const SweepPlan& plan, const Journal& journal, std::span<const Workload> jobs) {
  std::string text;
  for (const Line& line : plan.lines()) {
    const std::string why = skipped(journal, line);
    if (!why.empty()) text += printable(fmt::format("Skipped: {} {}", line.text(), why)) + "\n";
  }
  const SweepAnalysis analysis(plan, journal, jobs, "");
  for (std::size_t factor = 0; factor < plan.factors.size(); ++factor) {
    text +=
        fmt::format("{}: {}\n", plan.factors[factor].name, verdict_of(plan.factors[factor], analysis.effect(factor)));
  }
  const Line best = analysis.best();
  if (best.text() == plan.base.text()) {
    return text + fmt::format("No line is faster than the base line ({}) without slowing a class.\n", best.label());
  }
  return text + fmt::format("The best line, with {:.1f}% less time:\n{}\n",
                            -100 * std::expm1(analysis.change(best)->value), best.text());
}

}  // namespace mb
