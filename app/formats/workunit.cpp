#include "formats/workunit.hpp"

#include <fmt/core.h>
#include <xxhash.h>

#include <algorithm>

#include "formats/files.hpp"
#include "formats/header.hpp"
#include "formats/markup.hpp"
#include "formats/payload.hpp"
#include "formats/samples.hpp"
#include "formats/text.hpp"
#include "science/check_parameters.hpp"
#include "science/signal.hpp"

namespace mb {
namespace {

constexpr std::uintmax_t max_file_bytes = 128 << 20;
constexpr Markup::Form workunit_form{.root = "workunit", .max_bytes = 4 << 20, .may_end_early = false};

void check_encoding(pugi::xml_node header, pugi::xml_node data, int bits) {
  if (bits != 2 && bits != 4 && bits != 8 && bits != 16) {
    throw InputError(fmt::format("<wu_bits_per_sample> is {}, but must be 2, 4, 8 or 16", bits));
  }
  const std::string_view type = trimmed(element_at(header, "group_info/splitter_cfg/data_type").text().get());
  if (!type.empty() && type != "encoded" && type != "sun_binary") {
    throw InputError(fmt::format("<data_type> is {}, but must be \"encoded\" or \"sun_binary\"", excerpt(type)));
  }
  const std::string_view encoding = data.attribute("encoding").as_string("x-setiathome");
  if (encoding != "x-setiathome") {
    throw InputError(fmt::format("the encoding of <data> is {}, but must be \"x-setiathome\"", excerpt(encoding)));
  }
}

std::optional<std::size_t> declared_length(pugi::xml_node data) {
  const pugi::xml_attribute attribute = data.attribute("length");
  if (!attribute) return std::nullopt;
  const auto length = parse_number<std::uint32_t>(trimmed(attribute.value()));
  if (!length)
    throw InputError(
        fmt::format("the length of <data> is {}, which is no count of characters", excerpt(attribute.value())));
  return length;
}

bool belongs_to_results(std::string_view name) {
  if (name.starts_with("best_")) name.remove_prefix(5);
  return name == "result" || name == "setiathome_version" || name == "workunit_header" ||
         std::ranges::any_of(all_kinds, [&](Kind kind) { return name == name_of(kind); });
}

/// Readers of results go line by line, and would take a <spike> in the repeated header for a signal.
void remove_result_elements(pugi::xml_node parent) {
  for (pugi::xml_node child = parent.first_child(); !child.empty();) {
    const pugi::xml_node next = child.next_sibling();
    if (belongs_to_results(child.name())) {
      parent.remove_child(child);
    } else {
      remove_result_elements(child);
    }
    child = next;
  }
}

std::uint64_t fingerprint_of(const Header& header, std::span<const std::uint8_t> bytes) {
  const std::string numbers = format_header({"", header.parameters, header.bits_per_sample});
  return XXH3_64bits_withSeed(bytes.data(), bytes.size(), XXH3_64bits(numbers.data(), numbers.size()));
}

}  // namespace

Workunit parse_workunit(std::string_view text) {
  const Markup markup(text, workunit_form);
  const pugi::xml_node element = find_header(markup.root());
  const Header header = read_header(element);
  check_parameters(header.parameters);
  const std::optional<std::string_view> payload = markup.payload();
  if (!payload) throw InputError("there is no <data> with samples");
  const pugi::xml_node data = element_at(markup.root(), "data");
  const int bits = header.bits_per_sample;
  check_encoding(element, data, bits);

  const auto bytes = decode_payload(*payload, declared_length(data), header.parameters.nsamples / 8 * bits);
  remove_result_elements(element);
  return {header.name, format_element(element),     header.parameters,
          bits,        unpack_samples(bytes, bits), fingerprint_of(header, bytes)};
}

Workunit read_workunit(const std::filesystem::path& path) { return parse_file(path, max_file_bytes, parse_workunit); }

std::string format_workunit(std::string_view name, const Parameters& parameters, std::span<const Sample> samples,
                            int bits_per_sample) {
  const std::string payload = encode_payload(pack_samples(samples, bits_per_sample));
  return fmt::format(
      "<workunit>\n<app_name>setiathome_v8</app_name>\n{}<data length={} "
      "encoding=\"x-setiathome\">{}</data>\n</workunit>\n",
      format_header({std::string(name), parameters, bits_per_sample}), payload.size(), payload);
}

}  // namespace mb
