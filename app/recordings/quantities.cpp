#include "recordings/quantities.hpp"

#include <fmt/chrono.h>

#include <algorithm>
#include <chrono>
#include <cmath>
#include <cstdio>

#include "formats/text.hpp"
#include "science/parameters.hpp"

namespace mb {
namespace {

[[noreturn]] void refuse(std::string_view what, std::string_view text, std::string_view expected) {
  throw InputError(fmt::format("{} is {}, but must be {}", what, excerpt(text), expected));
}

bool remove_suffix(std::string_view& text, std::string_view suffix) {
  if (!text.ends_with(suffix)) return false;
  text.remove_suffix(suffix.size());
  return true;
}

/// Seconds east of UTC.
std::optional<int> parse_zone(std::string zone) {
  if (zone.empty() || zone == "z" || zone == "utc") return 0;
  std::erase(zone, ':');
  if (zone.size() == 3) zone += "00";
  const std::optional<int> digits = parse_number<int>(zone);
  if (zone.size() != 5 || !digits || (zone[0] != '+' && zone[0] != '-') || std::abs(*digits) > 1400)
    return std::nullopt;
  return *digits / 100 * 3600 + *digits % 100 * 60;
}

}  // namespace

double parse_hertz(std::string_view what, std::string_view text) {
  const std::string lower = lower_case(trimmed(text));
  std::string_view rest = lower;
  remove_suffix(rest, "hz") || remove_suffix(rest, "sps") || remove_suffix(rest, "s/s");
  const double unit = remove_suffix(rest, "k")   ? 1e3
                      : remove_suffix(rest, "m") ? 1e6
                      : remove_suffix(rest, "g") ? 1e9
                                                 : 1;
  const std::optional<double> number = parse_number<double>(trimmed(rest));
  if (!number || !std::isfinite(*number * unit)) refuse(what, text, "a frequency such as 2400000, 2.4M or 1420.405MHz");
  return *number * unit;
}

double parse_sexagesimal(std::string_view what, std::string_view text) {
  std::string spaced = lower_case(trimmed(text));
  const bool negative = spaced.starts_with('-');
  std::ranges::replace_if(
      spaced, [](char c) { return std::string_view(":hdms").find(c) != std::string_view::npos; }, ' ');
  std::vector<std::string_view> parts = split_at(std::string_view(spaced).substr(negative ? 1 : 0), ' ');
  std::erase(parts, "");
  double value = parts.empty() || parts.size() > 3 ? -1 : 0;
  for (std::size_t i = 0; i < parts.size() && value >= 0; ++i) {
    const double part = parse_number<double>(parts[i]).value_or(-1);
    value = part >= 0 && part < (i == 0 ? 1000 : 60) ? value + part / std::pow(60, i) : -1;
  }
  if (value < 0) refuse(what, text, "a number such as 5.5 or 05:30:00");
  return negative ? -value : value;
}

double parse_time(std::string_view what, std::string_view text) {
  const std::string lower = lower_case(trimmed(text));
  if (lower == "now") return std::chrono::duration<double>(std::chrono::system_clock::now().time_since_epoch()).count();
  CivilTime time;
  int used = 0;
  std::sscanf(lower.c_str(), "%4d-%2d-%2d%*1[t ]%2d:%2d%n", &time.year, &time.month, &time.day, &time.hour,
              &time.minute, &used);
  std::string_view rest = std::string_view(lower).substr(used);
  if (rest.starts_with(':')) {
    const std::size_t end = std::min(rest.find_first_not_of("0123456789.", 1), rest.size());
    time.second = parse_number<double>(rest.substr(1, end - 1)).value_or(-1);
    rest.remove_prefix(end);
  }
  const std::optional<double> seconds = seconds_since_1970(time);
  const std::optional<int> zone = parse_zone(std::string(trimmed(rest)));
  if (used == 0 || !seconds || !zone) refuse(what, text, "a time such as 2024-01-31T21:05:00Z");
  return *seconds - *zone;
}

std::optional<double> seconds_since_1970(const CivilTime& time) {
  const auto within = [](double value, double lowest, double end) { return value >= lowest && value < end; };
  const std::chrono::year_month_day date = std::chrono::year(time.year) / time.month / time.day;
  if (!within(time.year, 1900, 3000) || !within(time.month, 1, 13) || !within(time.day, 1, 32) || !date.ok() ||
      !within(time.hour, 0, 24) || !within(time.minute, 0, 60) || !within(time.second, 0, 61)) {
    return std::nullopt;
  }
  return std::chrono::sys_days(date).time_since_epoch().count() * 86400.0 + time.hour * 3600 + time.minute * 60 +
         time.second;
}

std::string format_compact_time(double seconds) {
  return fmt::format("{:%Y%m%dT%H%M%S}Z", fmt::gmtime(static_cast<std::time_t>(std::floor(seconds))));
}

}  // namespace mb
