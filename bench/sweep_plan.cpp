#include "bench/sweep_plan.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <set>
#include <utility>

#include "config/text.hpp"
#include "formats/text.hpp"
#include "science/parameters.hpp"

namespace mb {
namespace {

constexpr std::size_t most_points = 10000;
constexpr std::string_view default_label = "default";

bool is_default(const Factor::Level& level) { return level.line.choices().empty(); }

bool overlap(const Factor& a, const Factor& b) {
  return std::ranges::any_of(a.levels, [&](const Factor::Level& ours) {
    return std::ranges::any_of(b.levels, [&](const Factor::Level& theirs) { return ours.line.overlaps(theirs.line); });
  });
}

std::vector<Point> grid_of(const Line& base, const std::vector<Factor>& factors) {
  std::vector<Point> points{{base}};
  for (const Factor& factor : factors) {
    if (points.size() * factor.levels.size() > most_points) {
      throw InputError(fmt::format("the grid has over {} lines; give fewer values, or --one-at-a-time", most_points));
    }
    for (const Point& point : std::exchange(points, {})) {
      for (std::size_t level = 0; level < factor.levels.size(); ++level) {
        points.push_back({point.line.with(factor.levels[level].line), point.levels});
        points.back().levels.push_back(level);
      }
    }
  }
  return points;
}

// Level 0 of each factor is its default.
std::vector<Point> star_of(const Line& base, const std::vector<Factor>& factors) {
  const Point centre{base, std::vector<std::size_t>(factors.size())};
  std::vector<Point> points{centre};
  for (std::size_t factor = 0; factor < factors.size(); ++factor) {
    for (std::size_t level = 1; level < factors[factor].levels.size(); ++level) {
      points.push_back({base.with(factors[factor].levels[level].line), centre.levels});
      points.back().levels[factor] = level;
    }
  }
  return points;
}

}  // namespace

Factor parse_factor(std::string_view text) {
  const std::string plain = fmt::format("{}", fmt::join(words_of(text), " "));
  const std::size_t start = std::min(plain.find_first_not_of('-'), plain.size());
  const std::size_t end = plain.find(plain.find('=') != std::string::npos ? '=' : ' ');
  Factor factor{"-" + std::string(trimmed(plain.substr(start, end - start)))};
  if (end == std::string::npos) {
    factor.levels = {{"off"}, {"on", Line(factor.name)}};
    return factor;
  }
  for (const std::string& piece : split(plain.substr(end + 1), ",")) {
    const std::string value(trimmed(piece));
    if (value.empty() || std::ranges::count(factor.levels, value, &Factor::Level::label) > 0) continue;
    factor.levels.push_back({value, value == default_label ? Line() : Line(factor.name + " " + value)});
  }
  if (std::ranges::all_of(factor.levels, is_default)) throw InputError(factor.name + ": no values are given");
  return factor;
}

std::vector<Line> SweepPlan::lines() const {
  std::vector<Line> lines{base};
  std::set<std::string> seen{base.text()};
  for (const Point& point : points) {
    if (seen.insert(point.line.text()).second) lines.push_back(point.line);
  }
  return lines;
}

SweepPlan plan_sweep(const Line& base, std::vector<Factor> factors, bool grid) {
  for (auto factor = factors.begin(); factor != factors.end(); ++factor) {
    const auto other = std::find_if(factors.begin(), factor, [&](const Factor& f) { return overlap(f, *factor); });
    if (other != factor) throw InputError(fmt::format("{} and {} set the same thing", other->name, factor->name));
    // A lone value needs something to be compared with.
    if (grid && factor->levels.size() > 1) continue;
    std::stable_partition(factor->levels.begin(), factor->levels.end(), is_default);
    if (!is_default(factor->levels.front()))
      factor->levels.insert(factor->levels.begin(), {std::string(default_label)});
  }
  std::vector<Point> points = grid ? grid_of(base, factors) : star_of(base, factors);
  return {base, grid, std::move(factors), std::move(points)};
}

}  // namespace mb
