#include "formats/result.hpp"

#include <fmt/core.h>

#include "formats/files.hpp"
#include "formats/header.hpp"
#include "formats/markup.hpp"
#include "formats/text.hpp"

namespace mb {
namespace {

constexpr Markup::Form result_form{.root = "result", .max_bytes = 128 << 20, .may_end_early = true};
constexpr std::size_t max_pot_characters = 1 << 20;

/// Calls `field` with the name and the member of each number of the signal's kind, in the file's order.
template <class Field>
void each_field(Signal& signal, Field field) {
  double unused = 0;
  field("peak_power", signal.peak_power);
  field("mean_power", signal.mean_power);
  field("time", signal.time);
  field("ra", signal.ra);
  field("decl", signal.decl);
  field("q_pix", unused);
  if (signal.kind == Kind::autocorr) field("delay", signal.delay);
  field("freq", signal.freq);
  field("detection_freq", signal.detection_freq);
  field("barycentric_freq", unused);
  field("fft_len", signal.fft_len);
  field("chirp_rate", signal.chirp_rate);
  field("rfi_checked", unused);
  field("rfi_found", unused);
  field("reserved", unused);
  if (signal.kind == Kind::gaussian) {
    field("sigma", signal.sigma);
    field("chisqr", signal.chisqr);
    field("null_chisqr", signal.null_chisqr);
    field("score", unused);
    field("max_power", signal.max_power);
  }
  if (signal.kind == Kind::pulse || signal.kind == Kind::triplet) field("period", signal.period);
  if (signal.kind == Kind::pulse) {
    field("snr", signal.snr);
    field("thresh", signal.thresh);
    field("score", unused);
    field("len_prof", signal.len_prof);
  }
}

std::string format_pot(const std::vector<std::uint8_t>& pot) {
  constexpr std::size_t width = 75;
  std::string content;
  std::size_t line_start = 0;
  for (std::size_t i = 0; i < pot.size(); ++i) {
    if (i == 0 || content.size() - line_start >= width) {
      line_start = content.size();
      content += "\n    ";
    }
    content += fmt::format("{}{}", pot[i], i + 1 < pot.size() ? "," : "\n  ");
  }
  return fmt::format("  <pot length={} encoding=\"x-csv\">{}</pot>\n", content.size(), content);
}

std::string format_signal(std::string_view prefix, Signal signal) {
  std::string fields;
  each_field(signal,
             [&](const char* name, double value) { fields += fmt::format("  <{0}>{1:.14g}</{0}>\n", name, value); });
  if (!signal.pot.empty()) fields += format_pot(signal.pot);
  return fmt::format("<{0}{1}>\n{2}</{0}{1}>\n", prefix, name_of(signal.kind), fields);
}

std::vector<std::uint8_t> read_pot(pugi::xml_node element) {
  const std::string_view text = trimmed(element.text().get());
  if (text.size() > max_pot_characters)
    throw InputError(fmt::format("a <pot> has more than {} characters", max_pot_characters));
  std::vector<std::uint8_t> pot;
  for (const std::string_view item : split_at(text, ',')) {
    if (trimmed(item).empty()) continue;
    const auto value = parse_number<std::uint8_t>(trimmed(item));
    if (!value) throw InputError(fmt::format("a <pot> holds {}, which is no number from 0 to 255", excerpt(item)));
    pot.push_back(*value);
  }
  return pot;
}

Signal read_signal(pugi::xml_node element, Kind kind) {
  Signal signal{.kind = kind};
  each_field(signal, [&](const char* name, auto& value) { read_number(element, name, value); });
  signal.pot = read_pot(element_at(element, "pot"));
  return signal;
}

}  // namespace

std::string format_result(std::string_view header, const Findings& findings) {
  std::string text = fmt::format("<result>\n{}\n", trimmed(header));
  for (const Signal& signal : findings.logged) text += format_signal("", signal);
  if (!findings.overflow) {
    for (const Kind kind : all_kinds) {
      if (findings.best[kind] || kind == Kind::gaussian) {
        text += format_signal("best_", findings.best[kind].value_or(Signal{.kind = kind}));
      }
    }
    text += "<setiathome_version>8.00</setiathome_version>\n";
  }
  return text + "</result>\n";
}

Result parse_result(std::string_view text) {
  const Markup markup(text, result_form);
  const Header header = read_header(find_header(markup.root()));
  Result result{header.name, header.parameters};
  Findings& findings = result.findings;
  for (const pugi::xml_node element : markup.root()) {
    for (const Kind kind : all_kinds) {
      if (element.name() == name_of(kind)) findings.logged.push_back(read_signal(element, kind));
    }
  }
  for (const Kind kind : all_kinds) {
    const pugi::xml_node element = element_at(markup.root(), fmt::format("best_{}", name_of(kind)));
    if (!element) continue;
    Signal signal = read_signal(element, kind);
    if (kind == Kind::gaussian && signal.fft_len == 0) {
      result.blank_gaussian = true;
    } else {
      findings.best[kind] = std::move(signal);
    }
  }
  findings.overflow = header.parameters.max_signals > 0 && std::ssize(findings.logged) >= header.parameters.max_signals;
  if (markup.ends_early() && !findings.overflow && markup.root().child("best_gaussian").empty()) {
    throw InputError("the file is cut off: it has no </result>, and neither best signals nor enough for an overflow");
  }
  return result;
}

Result read_result(const std::filesystem::path& path) { return parse_file(path, result_form.max_bytes, parse_result); }

}  // namespace mb
