#include "bench/journal.hpp"

#include <fmt/core.h>
#include <xxhash.h>

#include <nlohmann/json.hpp>

#include "page/page.hpp"
#include "science/parameters.hpp"

namespace mb {
namespace {

constexpr int format_version = 1;

}  // namespace

std::string digest(std::string_view bytes) { return fmt::format("{:016x}", XXH3_64bits(bytes.data(), bytes.size())); }

std::string format_journal(const Journal& journal) {
  Json lines = Json::array();
  for (const auto& [text, record] : journal.lines) {
    lines.push_back({{"line", text}, {"skipped", record.skipped}, {"seconds", record.seconds}});
  }
  return format_json({{"format", format_version},
                      {"application", journal.application},
                      {"device", journal.device},
                      {"results", journal.results},
                      {"lines", std::move(lines)}});
}

Journal parse_journal(std::string_view text) {
  try {
    const Json json = Json::parse(text);
    if (json.at("format") != format_version) {
      throw InputError(
          fmt::format("it has format {}, and this version reads {}", json["format"].dump(), format_version));
    }
    Journal journal{json.at("application"), json.at("device"), json.at("results")};
    for (const Json& line : json.at("lines")) journal.lines[line.at("line")] = {line.at("skipped"), line.at("seconds")};
    return journal;
  } catch (const Json::exception& error) {
    throw InputError(fmt::format("not a sweep's journal: {}", error.what()));
  }
}

}  // namespace mb
