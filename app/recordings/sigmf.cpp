#include "recordings/sigmf.hpp"

#include <fmt/core.h>

#include <cmath>
#include <nlohmann/json.hpp>

#include "formats/files.hpp"
#include "formats/text.hpp"
#include "recordings/quantities.hpp"
#include "recordings/sample_stream.hpp"

namespace mb {
namespace {

using Json = nlohmann::json;

constexpr std::uintmax_t max_meta_bytes = 64 << 20;

struct Metadata {
  Encoding encoding;
  Framing framing;
  std::optional<std::string> dataset;
  std::optional<double> rate;
  std::vector<Source::Capture> captures;
};

const Json* field(const Json& object, const char* key) {
  const auto found = object.find(key);
  return found == object.end() || found->is_null() ? nullptr : &*found;
}

std::optional<std::string> text_at(const Json& object, const char* key) {
  const Json* value = field(object, key);
  if (value == nullptr) return std::nullopt;
  if (!value->is_string()) throw InputError(fmt::format("{} must be a string", key));
  return value->get<std::string>();
}

std::optional<double> number_at(const Json& object, const char* key) {
  const Json* value = field(object, key);
  if (value == nullptr) return std::nullopt;
  if (!value->is_number()) throw InputError(fmt::format("{} must be a number, without quotes", key));
  return value->get<double>();
}

std::optional<std::uint64_t> count_at(const Json& object, const char* key) {
  const std::optional<double> number = number_at(object, key);
  if (!number) return std::nullopt;
  if (*number < 0 || *number > 0x1p62 || *number != std::floor(*number)) {
    throw InputError(fmt::format("{} is {}, but must be a whole number, 0 or more", key, *number));
  }
  return static_cast<std::uint64_t>(*number);
}

Encoding encoding_in(const Json& global) {
  const std::optional<std::string> type = text_at(global, "core:datatype");
  if (!type) throw InputError("core:datatype is missing");
  if (type->starts_with('r')) {
    throw InputError(
        fmt::format("core:datatype is {}: real-valued data cannot be split, only complex IQ data", excerpt(*type)));
  }
  const std::optional<Encoding> encoding = find_encoding(*type);
  if (!encoding) throw InputError(fmt::format("core:datatype is {}, which SigMF does not define", excerpt(*type)));
  const std::uint64_t channels = count_at(global, "core:num_channels").value_or(1);
  if (channels != 1)
    throw InputError(fmt::format("core:num_channels is {}: only a recording of one channel can be split", channels));
  return *encoding;
}

void read_captures(const Json& captures, std::uint64_t offset, Metadata& metadata) {
  for (const Json& capture : captures) {
    const bool first = metadata.captures.empty();
    const std::uint64_t sample = count_at(capture, "core:sample_start").value_or(0);
    // Writers differ on whether core:sample_start includes core:offset.
    if (first && sample < offset) offset = 0;
    if (!first && sample < metadata.captures.back().first_sample + offset) {
      throw InputError("the captures are not in the order of their core:sample_start");
    }
    const std::uint64_t header = count_at(capture, "core:header_bytes").value_or(0);
    if (header != 0 && sample != offset) throw InputError("core:header_bytes between samples cannot be read");
    metadata.framing.header += header;
    const std::optional<std::string> time = text_at(capture, "core:datetime");
    metadata.captures.push_back({sample - offset, number_at(capture, "core:frequency"),
                                 time ? std::optional(parse_time("core:datetime", *time)) : std::nullopt});
  }
}

Json parse_json(std::string_view text) {
  // Annotations can be numerous, and nothing that is needed lies deep.
  const auto needed = [](int depth, Json::parse_event_t event, Json& parsed) {
    return depth <= 4 && !(depth == 1 && event == Json::parse_event_t::key && parsed == "annotations");
  };
  try {
    return Json::parse(text, needed, true, true);
  } catch (const Json::exception& error) {
    const std::string_view message = error.what();
    throw InputError(fmt::format("it is not valid JSON: {:.200}", printable(message.substr(message.find(' ') + 1))));
  }
}

Metadata parse_metadata(std::string_view text) {
  const Json root = parse_json(text);
  const Json* global = field(root, "global");
  if (global == nullptr) throw InputError("it is no SigMF metadata: \"global\" is missing");
  Metadata metadata{encoding_in(*global),
                    {0, count_at(*global, "core:trailing_bytes").value_or(0)},
                    text_at(*global, "core:dataset"),
                    number_at(*global, "core:sample_rate")};
  if (const Json* captures = field(root, "captures")) {
    if (!captures->is_array()) throw InputError("\"captures\" must be a list");
    read_captures(*captures, count_at(*global, "core:offset").value_or(0), metadata);
  }
  return metadata;
}

}  // namespace

Source open_sigmf(const std::filesystem::path& path) {
  if (path.extension() == ".sigmf") {
    throw InputError(fmt::format("{}: a SigMF archive must be unpacked first, with tar -xf", path.string()));
  }
  std::filesystem::path base = path;
  if (path.extension().string().starts_with(".sigmf-")) base.replace_extension();
  const Metadata metadata = parse_file(base.string() + ".sigmf-meta", max_meta_bytes, parse_metadata);
  const std::filesystem::path data = metadata.dataset
                                         ? path.parent_path() / std::filesystem::path(*metadata.dataset).filename()
                                         : std::filesystem::path(base.string() + ".sigmf-data");
  Source source = open_samples(data, metadata.encoding, metadata.framing);
  source.rate = metadata.rate;
  if (!metadata.captures.empty()) source.captures = metadata.captures;
  return source;
}

}  // namespace mb
