#include "report/outputs.hpp"

#include <algorithm>
#include <cmath>
#include <nlohmann/json.hpp>

#include "page/csv.hpp"
#include "page/page.hpp"
#include "science/geometry.hpp"

namespace mb {
namespace {

constexpr std::string_view cards_script =
#include "embedded/signal_cards.js.inc"
    ;
constexpr std::string_view report_script =
#include "embedded/report.js.inc"
    ;

/// Calls `field` with the name and the value of each number that is exported; nothing where the kind has none.
template <class Field>
void each_number(const Detection& detection, Field field) {
  const Signal& s = *detection.signal;
  const auto only = [&](Kind kind, double value) { return s.kind == kind ? std::optional(value) : std::nullopt; };
  field("strength", detection.strength());
  field("peak_power", s.peak_power);
  field("mean_power", s.mean_power);
  field("time", s.time);
  field("seconds", std::round(seconds_into(detection.result->parameters, s) * 1000) / 1000);
  field("ra", s.ra);
  field("decl", s.decl);
  field("freq", s.freq);
  field("detection_freq", s.detection_freq);
  field("chirp_rate", s.chirp_rate);
  field("fft_len", s.fft_len);
  field("sample_rate", detection.result->parameters.sample_rate);
  field("period", only(s.kind == Kind::triplet ? Kind::triplet : Kind::pulse, s.period));
  field("snr", only(Kind::pulse, s.snr));
  field("thresh", only(Kind::pulse, s.thresh));
  field("delay", only(Kind::autocorr, s.delay));
  field("sigma", only(Kind::gaussian, s.sigma));
  field("chisqr", only(Kind::gaussian, s.chisqr));
  field("null_chisqr", only(Kind::gaussian, s.null_chisqr));
  field("max_power", only(Kind::gaussian, s.max_power));
}

Json result_json(const ResultFile& result) {
  return {{"file", result.path.string()},
          {"workunit", result.name},
          {"time", result.parameters.time_recorded_jd},
          {"duration", duration(result.parameters)},
          {"center", result.parameters.center},
          {"sample_rate", result.parameters.sample_rate},
          {"angle_range", result.parameters.true_angle_range},
          {"signals", result.findings.logged.size()},
          {"overflow", result.findings.overflow}};
}

Json signal_json(const Detection& detection, std::size_t group) {
  Json signal{{"group", group + 1},
              {"kind", name_of(detection.signal->kind)},
              {"workunit", detection.result->name},
              {"file", detection.result->path.string()},
              {"overflow", detection.result->findings.overflow}};
  each_number(detection, [&](const char* name, std::optional<double> value) {
    if (value) signal[name] = *value;
  });
  signal["fft_len"] = detection.signal->fft_len;
  if (!detection.signal->pot.empty()) signal["pot"] = detection.signal->pot;
  return signal;
}

double rounded(double value, double per_unit) { return std::round(value * per_unit) / per_unit; }

// Without names, and with no more digits than the page shows: there may be hundreds of thousands. See `unpack`.
Json packed(const Survey& survey, const Detection& detection, bool with_profile) {
  const Signal& s = *detection.signal;
  Json row{detection.result - survey.results.data(),
           static_cast<int>(s.kind),
           rounded(detection.strength(), 1e3),
           rounded(s.peak_power, 1e3),
           rounded(seconds_into(detection.result->parameters, s), 1e3),
           rounded(s.detection_freq, 1e3),
           rounded(s.chirp_rate, 1e4),
           s.fft_len,
           rounded(s.period + s.delay, 1e6),
           rounded(s.ra, 1e4),
           rounded(s.decl, 1e3)};
  if (!with_profile || s.pot.empty()) return row;
  row.push_back(s.pot);
  if (s.kind == Kind::gaussian) row.push_back(Json{s.mean_power, s.max_power, s.sigma, s.chisqr});
  return row;
}

Json waterfall_json(const Waterfall& waterfall) {
  std::vector<int> percent(waterfall.power.size());
  std::ranges::transform(waterfall.power, percent.begin(), [](float power) { return round_half_up(power * 100); });
  return {{"columns", waterfall.columns},
          {"rows", waterfall.rows},
          {"start", waterfall.start_seconds},
          {"end", waterfall.end_seconds},
          {"binHz", waterfall.bin_hz},
          {"folded", waterfall.folded},
          {"percent", percent}};
}

// The best pulse and Gaussian of results that logged none of that kind.
Json runners_up(const Survey& survey) {
  Json rows = Json::array();
  for (const Kind kind : {Kind::pulse, Kind::gaussian}) {
    std::vector<Detection> found;
    for (const ResultFile& result : survey.results) {
      const auto& best = result.findings.best[kind];
      if (best && !best->pot.empty() && std::ranges::count(result.findings.logged, kind, &Signal::kind) == 0) {
        found.push_back({&result, &*best});
      }
    }
    if (!found.empty()) rows.push_back(packed(survey, std::ranges::max(found, {}, &Detection::strength), true));
  }
  return rows;
}

}  // namespace

std::string signals_csv(std::span<const Group> groups) {
  Csv csv;
  csv.text("group").text("kind").text("workunit").text("file").text("overflow");
  const ResultFile no_result;
  const Signal no_signal;
  each_number({&no_result, &no_signal}, [&](const char* name, std::optional<double>) { csv.text(name); });
  csv.end_row();
  for (std::size_t i = 0; i < groups.size(); ++i) {
    for (const Detection& detection : groups[i].detections) {
      const ResultFile& result = *detection.result;
      csv.number(i + 1).text(name_of(detection.signal->kind)).text(result.name).text(result.path.string());
      csv.number(result.findings.overflow ? 1 : 0);
      each_number(detection, [&](const char*, std::optional<double> value) { csv.number(value.value_or(NAN)); });
      csv.end_row();
    }
  }
  return csv.contents();
}

std::string signals_json(const Survey& survey, std::span<const Group> groups) {
  Json results = Json::array();
  for (const ResultFile& result : survey.results) results.push_back(result_json(result));
  Json signals = Json::array();
  for (std::size_t i = 0; i < groups.size(); ++i) {
    for (const Detection& detection : groups[i].detections) signals.push_back(signal_json(detection, i));
  }
  Json all{{"format", 1}, {"unreadable", survey.unreadable}, {"results", std::move(results)}};
  all["signals"] = std::move(signals);
  return format_json(all);
}

std::string report_page(const Survey& survey, std::span<const Group> groups,
                        std::span<const std::optional<Waterfall>> waterfalls) {
  Json data{{"unreadable", survey.unreadable},
            {"runnersUp", runners_up(survey)},
            {"results", Json::array()},
            {"groups", Json::array()}};
  for (const ResultFile& result : survey.results) data["results"].push_back(result_json(result));
  for (std::size_t i = 0; i < groups.size(); ++i) {
    Json group{{"rows", Json::array()}};
    PerKind<bool> seen{};
    for (const Detection& detection : groups[i].detections) {
      group["rows"].push_back(packed(survey, detection, !std::exchange(seen[detection.signal->kind], true)));
    }
    if (groups[i].interference) group["interference"] = true;
    if (waterfalls[i]) group["waterfall"] = waterfall_json(*waterfalls[i]);
    data["groups"].push_back(std::move(group));
  }
  return make_page(std::string(cards_script).append(report_script), data);
}

}  // namespace mb
