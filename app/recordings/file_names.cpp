#include "recordings/file_names.hpp"

#include "formats/text.hpp"
#include "recordings/quantities.hpp"

namespace mb {
namespace {

std::optional<double> time_in(std::string_view date, std::string_view clock) {
  const std::optional<int> ymd = parse_number<int>(date);
  const std::optional<int> hms = parse_number<int>(clock);
  if (!ymd || !hms) return std::nullopt;
  return seconds_since_1970(
      {*ymd / 10000, *ymd / 100 % 100, *ymd % 100, *hms / 10000, *hms / 100 % 100, *hms % 100 * 1.0});
}

std::optional<double> hertz_in(std::string_view word) {
  const std::size_t digits = word.find_first_not_of("0123456789");
  const std::optional<double> number = parse_number<double>(word.substr(0, digits));
  if (!number || digits == std::string_view::npos) return number;
  if (word.substr(digits) == "Hz") return number;
  return word.substr(digits) == "kHz" ? std::optional(*number * 1e3) : std::nullopt;
}

}  // namespace

NameFacts facts_in_name(const std::string& name) {
  const std::vector<std::string_view> words = split_at(name, '_');
  // SDRSharp_20240131_210500Z_1420405000Hz_IQ.wav
  if (words.size() >= 5 && words[0] == "SDRSharp" && words[2].ends_with('Z')) {
    return {.frequency = hertz_in(words[3]), .start = time_in(words[1], words[2].substr(0, words[2].size() - 1))};
  }
  // baseband_1420405000Hz_21-05-00_31-01-2024.wav, whose time is local, in a zone that it does not name.
  if (words.size() >= 4 && words[0] == "baseband" && words[1].ends_with("Hz")) return {.frequency = hertz_in(words[1])};
  // gqrx_20240131_210500_1420405000_2400000_fc.raw
  if (words.size() == 6 && words[0] == "gqrx" && words[5] == "fc.raw") {
    return {"cf32", hertz_in(words[4]), hertz_in(words[3]), time_in(words[1], words[2])};
  }
  return {};
}

}  // namespace mb
