#include <fmt/core.h>

#include <algorithm>
#include <pugixml.hpp>

#include "config/sources.hpp"
#include "config/text.hpp"

namespace mb {
namespace {

// A switch without a value is written <no_caching>, and never closed.
std::string with_flags_closed(std::string text) {
  for (auto open = text.find('<'); open != std::string::npos; open = text.find('<', open + 1)) {
    const auto close = text.find_first_of("<>", open + 1);
    if (close == std::string::npos || text[close] != '>') continue;
    const std::string name = text.substr(open + 1, close - open - 1);
    if (name.empty() || name.find_first_of("/!?") != std::string::npos || name.starts_with("device")) continue;
    const auto next = text.find_first_not_of(" \t\r\n", close + 1);
    const bool has_value = next != std::string::npos && text[next] != '<';
    const bool is_closed = next != std::string::npos && text.compare(next, name.size() + 2, "</" + name) == 0;
    if (!has_value && !is_closed && name != "oclfft_plan") text.insert(close, 1, '/');
  }
  return text;
}

void add_words(const pugi::xml_node& element, std::vector<std::string>& words) {
  const std::string name = element.name();
  std::vector<std::string> operands = words_of(element.child_value());
  const Switch* what = find_switch(name);
  if (what != nullptr && what->operand == Operand::none && operands.size() == 1) {
    if (operands[0] == "0" || operands[0] == "false") return;
    if (operands[0] == "1" || operands[0] == "true") operands.clear();
  }
  if (what != nullptr && what->operand != Operand::none && operands.empty()) return;
  if (element.type() == pugi::node_element) words.push_back("-" + name);
  if (element.type() != pugi::node_element) operands = words_of(element.value());
  words.insert(words.end(), operands.begin(), operands.end());
}

}  // namespace

Choices parse_device_section(std::string_view text, int number, std::string_view source) {
  const std::string mended = with_flags_closed(std::string(text));
  pugi::xml_document document;
  const pugi::xml_parse_result parsed = document.load_buffer(
      mended.data(), mended.size(), pugi::parse_default | pugi::parse_fragment, pugi::encoding_utf8);

  const std::string section = fmt::format("device{}", number);
  const auto is_section = [&](const pugi::xml_node& node) { return node.name() == section; };
  std::vector<std::string> words;
  for (const pugi::xml_node& element : document.find_node(is_section)) {
    if (element.name() != std::string_view("oclfft_plan")) {
      add_words(element, words);
      continue;
    }
    for (const pugi::xml_node& part : element) {
      if (part.name() != std::string_view("size")) add_words(part, words);
    }
  }
  Choices choices = parse_switches(words, fmt::format("<{}> in {}", section, source));
  if (!parsed) {
    const auto offset = std::min<std::ptrdiff_t>(parsed.offset, std::ssize(mended));
    const auto line = 1 + std::count(mended.begin(), mended.begin() + offset, '\n');
    choices.push_back({.problem = fmt::format("{}, line {}: {}; the rest of the file is ignored", source, line,
                                              parsed.description())});
  }
  return choices;
}

}  // namespace mb
