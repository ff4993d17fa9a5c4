#include "tool/plant_text.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <bit>
#include <map>

#include "formats/table.hpp"
#include "formats/text.hpp"
#include "science/geometry.hpp"
#include "synthesis/recipe.hpp"

namespace mb {
namespace {

using Settings = std::map<std::string_view, double>;

Settings parse_settings(std::string_view text) {
  Settings settings;
  if (trimmed(text).empty()) return settings;
  for (const std::string_view item : split_at(text, ',')) {
    const std::vector<std::string_view> sides = split_at(item, '=');
    const auto value = sides.size() == 2 ? parse_number<double>(trimmed(sides[1])) : std::nullopt;
    if (!value) throw InputError(fmt::format("--plant: {} is not NAME=NUMBER", excerpt(item)));
    settings[trimmed(sides[0])] = *value;
  }
  return settings;
}

int take_fft_length(const Parameters& parameters, Settings& settings) {
  const auto given = settings.extract("fft");
  if (!given) return 0;
  const std::vector<int> lengths = fft_lengths(parameters);
  if (std::ranges::find(lengths, given.mapped()) == lengths.end()) {
    throw InputError(fmt::format("--plant: fft must be a power of two from {} to {}", lengths.front(), lengths.back()));
  }
  return static_cast<int>(given.mapped());
}

Plant parse_plant(const Parameters& parameters, Kind kind, Settings settings) {
  if (kind == Kind::gaussian && !drifts(parameters)) {
    throw InputError(fmt::format("--plant: Gaussians are searched only at an --angle-range from {:.3g} to {:.3g}",
                                 parameters.pot_min_slew * duration(parameters),
                                 parameters.pot_max_slew * duration(parameters)));
  }
  Plant plant = typical_plant(parameters, kind, take_fft_length(parameters, settings));
  const auto take = [&](std::string_view name, double& value) {
    if (const auto given = settings.extract(name)) value = given.mapped();
  };
  take("strength", plant.strength);
  take("chirp", plant.chirp_rate);
  take("time", plant.time);
  kind == Kind::autocorr ? take("delay", plant.delay) : take("freq", plant.frequency);
  if (kind == Kind::triplet || kind == Kind::pulse) take("period", plant.period);
  if (!settings.empty())
    throw InputError(fmt::format("--plant: a {} has no {}", name_of(kind), excerpt(settings.begin()->first)));
  return plant;
}

TableRow row_of(std::string label, const Plant& plant) {
  const auto unless_zero = [](double value) { return value == 0 ? "" : fmt::format("{:.4f}", value); };
  return {std::move(label),
          fmt::format("{}", plant.fft_length),
          fmt::format("{:.1f}", plant.strength),
          plant.kind == Kind::autocorr ? "" : fmt::format("{:.2f}", plant.frequency),
          fmt::format("{:.3f}", plant.chirp_rate),
          fmt::format("{:.2f}", plant.time),
          unless_zero(plant.period),
          unless_zero(plant.delay)};
}

Plant as_plant(const Parameters& parameters, const Signal& signal) {
  const double strength = signal.kind == Kind::gaussian ? signal.peak_power / signal.mean_power : signal.peak_power;
  return {signal.kind,       signal.fft_len,
          strength,          signal.freq - parameters.base,
          signal.chirp_rate, (signal.time - parameters.time_recorded_jd) * 86400,
          signal.period,     signal.delay};
}

TableRow row_of_detections(const Parameters& parameters, const Plant& plant, std::vector<Signal> signals) {
  std::erase_if(signals, [&](const Signal& signal) { return !is_detection_of(parameters, plant, signal); });
  if (signals.empty()) return {"  not found"};
  const auto likeness = [&](const Signal& signal) {
    return std::tuple(signal.fft_len == plant.fft_length, -std::abs(signal.chirp_rate - plant.chirp_rate), signal.snr,
                      signal.peak_power);
  };
  return row_of(fmt::format("  found ({}x)", signals.size()),
                as_plant(parameters, std::ranges::max(signals, {}, likeness)));
}

}  // namespace

std::vector<Plant> parse_plants(const Parameters& parameters, std::string_view text) {
  if (text == "all") return one_of_each(parameters);
  const std::string_view name = text.substr(0, text.find_first_of(":,"));
  for (const Kind kind : all_kinds) {
    if (name == name_of(kind))
      return {parse_plant(parameters, kind, parse_settings(text.substr(std::min(name.size() + 1, text.size()))))};
  }
  throw InputError(
      fmt::format("--plant: {} is none of spike, autocorr, gaussian, pulse, triplet and all", excerpt(text)));
}

std::string describe_plants(const Parameters& parameters, std::span<const Plant> plants,
                            const std::vector<Signal>* found) {
  std::vector<TableRow> rows{{"planted", "fft", "strength", "freq Hz", "chirp Hz/s", "time s", "period s", "delay s"}};
  for (const Plant& plant : plants) {
    rows.push_back(row_of(std::string(name_of(plant.kind)), plant));
    if (found != nullptr) rows.push_back(row_of_detections(parameters, plant, *found));
  }
  return format_table(rows);
}

}  // namespace mb
