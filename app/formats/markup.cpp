#include "formats/markup.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>
#include <limits>
#include <vector>

#include "formats/text.hpp"
#include "science/parameters.hpp"

namespace mb {
namespace {

constexpr std::size_t nowhere = std::string_view::npos;

bool starts_name(char c) { return (c >= 'a' && c <= 'z') || (c >= 'A' && c <= 'Z') || c == '_'; }

/// Puts quotes round the attribute values that lack them.
std::string with_quotes(std::string_view tag) {
  std::string result;
  for (std::size_t equals = tag.find('='); equals != nowhere; equals = tag.find('=')) {
    result += tag.substr(0, equals + 1);
    tag.remove_prefix(tag.find_first_not_of(blanks, equals + 1));
    if (tag.front() == '"' || tag.front() == '\'') {
      const std::size_t end = std::min(tag.find(tag.front(), 1), tag.size() - 1);
      result += tag.substr(0, end + 1);
      tag.remove_prefix(end + 1);
    } else {
      const std::size_t end = std::min(tag.find_first_of(" \t\r\n>"), tag.size() - (tag.ends_with("/>") ? 2 : 1));
      result += fmt::format("\"{}\"", tag.substr(0, end));
      tag.remove_prefix(end);
    }
  }
  return result += tag;
}

/// Rewrites a file as XML, and takes the payload out.
class Mender {
 public:
  Mender(std::string_view text, const Markup::Form& form) : text_(text), rest_(text), form_(form) {
    while (!rest_.empty() && !(elements_ > 0 && open_.empty())) {
      step();
      if (text_.size() - rest_.size() - payload.value_or("").size() > form_.max_bytes) {
        throw InputError(fmt::format("the markup is longer than the limit of {} bytes", form_.max_bytes));
      }
    }
    if (elements_ == 0) throw InputError(fmt::format("this is no {0} file: it has no <{0}>", form_.root));
    if (open_.size() == 1 && (form_.may_end_early || payload)) {
      xml += fmt::format("</{}>", form_.root);
      ends_early = true;
    } else if (!open_.empty()) {
      cut_off(open_.back());
    }
  }

  std::string xml;
  std::optional<std::string_view> payload;
  bool ends_early = false;

 private:
  [[noreturn]] static void cut_off(std::string_view element) {
    throw InputError(fmt::format("the file is cut off: it ends inside the element {}", excerpt(element)));
  }

  [[noreturn]] void fail(std::string_view cause) const {
    const auto line = 1 + std::count(text_.begin(), text_.end() - rest_.size(), '\n');
    throw InputError(fmt::format("line {}: {}", line, cause));
  }

  std::string_view take(std::size_t count) {
    const std::string_view taken = rest_.substr(0, count);
    rest_.remove_prefix(taken.size());
    return taken;
  }

  std::string_view take_through(std::string_view end) {
    const std::size_t at = rest_.find(end);
    if (at == nowhere) fail(fmt::format("the file is cut off: {} has no end", excerpt(rest_)));
    return take(at + end.size());
  }

  void add_text(std::string_view text) {
    if (!open_.empty()) xml += text;
  }

  void step() {
    if (rest_.front() != '<') {
      add_text(take(std::min(rest_.find('<'), form_.max_bytes + 1)));
    } else if (rest_.starts_with("<!--")) {
      take_through("-->");
    } else if (rest_.starts_with("<![CDATA[")) {
      add_text(take_through("]]>"));
    } else if (rest_.starts_with("</")) {
      end_tag();
    } else if (at_start_tag()) {
      start_tag();
    } else {
      take(1);
      add_text("&lt;");
    }
  }

  /// Otherwise the "<" is text, as in the remark "# keep x<y".
  bool at_start_tag() const {
    if (rest_.size() < 2 || !starts_name(rest_[1])) return false;
    const std::size_t end = rest_.find_first_of("<>", 1);
    return end != nowhere && rest_[end] == '>';
  }

  void start_tag() {
    const std::string_view tag = take_through(">");
    const std::string_view name = tag.substr(1, tag.find_first_of(" \t\r\n/>") - 1);
    if (open_.empty() && name != form_.root) {
      throw InputError(fmt::format("this is no {} file: it starts with {}", form_.root, excerpt(tag)));
    }
    if (++elements_ > Markup::max_elements) fail(fmt::format("there are more than {} elements", Markup::max_elements));
    xml += with_quotes(tag);
    if (tag.ends_with("/>")) return;
    open_.push_back(name);
    if (open_.size() > Markup::max_depth) fail(fmt::format("elements are nested more than {} deep", Markup::max_depth));
    if (open_.size() == 2 && name == "data") {
      // A payload has no lower-case letters, so it cannot hold its own end tag.
      const std::size_t end = rest_.find("</data");
      if (end == nowhere) cut_off(name);
      if (payload) fail("there is a second <data>");
      payload = take(end);
    }
  }

  void end_tag() {
    const std::string_view tag = take_through(">");
    if (open_.empty()) fail(fmt::format("{} closes nothing", excerpt(tag)));
    const std::string_view name = trimmed(tag.substr(2, tag.size() - 3));
    if (name != open_.back()) {
      // Of an empty list, the stock application writes the end tag alone.
      if (name == "az_corr_coeff" || name == "zen_corr_coeff" || name == "pot") return;
      fail(fmt::format("the element {} is closed by {}", excerpt(open_.back()), excerpt(tag)));
    }
    xml += tag;
    open_.pop_back();
  }

  std::string_view text_;
  std::string_view rest_;
  Markup::Form form_;
  std::vector<std::string_view> open_;
  int elements_ = 0;
};

std::string_view value_of(pugi::xml_node element) {
  const std::string_view text = element.text().get();
  return trimmed(text.substr(0, text.find('#')));
}

template <class T>
void read_whole_number(pugi::xml_node parent, std::string_view path, T& value) {
  using Limits = std::numeric_limits<T>;
  double number = 0;
  read_number(parent, path, number);
  if (number != std::floor(number) || number < Limits::min() || number > Limits::max()) {
    throw InputError(fmt::format("<{}> is {}, but must be a whole number from {} to {}",
                                 element_at(parent, path).name(), number, Limits::min(), Limits::max()));
  }
  value = static_cast<T>(number);
}

std::string escaped(std::string_view text) {
  std::string result;
  for (const char c : printable(text)) {
    result += c == '<' ? "&lt;" : c == '>' ? "&gt;" : c == '&' ? "&amp;" : c == '"' ? "&quot;" : std::string(1, c);
  }
  return result;
}

void append_element(pugi::xml_node element, const std::string& indent, std::string& to) {
  std::string content;
  for (const pugi::xml_node child : element) {
    if (child.type() == pugi::node_element) append_element(child, indent + "  ", content);
  }
  if (content.empty() && !element.attribute("length").empty()) {
    for (const std::string_view line : split_at(trimmed(element.text().get()), '\n')) {
      content += fmt::format("{}  {}\n", indent, escaped(trimmed(line)));
    }
  }
  content = content.empty() ? escaped(trimmed(element.text().get())) : '\n' + content + indent;

  to += fmt::format("{}<{}", indent, element.name());
  for (const pugi::xml_attribute attribute : element.attributes()) {
    to += attribute.name() == std::string_view("length")
              ? fmt::format(" length={}", content.size())
              : fmt::format(" {}=\"{}\"", attribute.name(), escaped(attribute.value()));
  }
  to += fmt::format(">{}</{}>\n", content, element.name());
}

}  // namespace

Markup::Markup(std::string_view text, const Form& form) {
  if (text.empty()) throw InputError("the file is empty");
  if (text.find('\0') != nowhere) {
    throw InputError(fmt::format("this is no {} file: it holds zero bytes, as damaged and UTF-16 files do", form.root));
  }
  const Mender mended(text, form);
  const std::string_view xml = mended.xml;
  const auto parsed = document_.load_buffer(xml.data(), xml.size(), pugi::parse_default, pugi::encoding_utf8);
  if (!parsed) {
    const std::size_t tag = std::min(xml.rfind('<', parsed.offset), xml.size());
    throw InputError(fmt::format("malformed markup at {}: {}", excerpt(xml.substr(tag)), parsed.description()));
  }
  payload_ = mended.payload;
  ends_early_ = mended.ends_early;
}

pugi::xml_node element_at(pugi::xml_node parent, std::string_view path) {
  for (const std::string_view step : split_at(path, '/')) {
    const std::string name(step);
    parent = parent.child(name.c_str());
    if (!parent.next_sibling(name.c_str()).empty()) throw InputError(fmt::format("<{}> is given twice", name));
  }
  return parent;
}

void read_number(pugi::xml_node parent, std::string_view path, double& value) {
  const pugi::xml_node element = element_at(parent, path);
  const std::string_view text = value_of(element);
  const std::optional<double> number = text.empty() ? 0 : parse_number<double>(text);
  if (!number || !std::isfinite(*number)) {
    throw InputError(fmt::format("<{}> is {}, which is not a finite number", element.name(), excerpt(text)));
  }
  value = *number;
}

void read_number(pugi::xml_node parent, std::string_view path, int& value) { read_whole_number(parent, path, value); }

void read_number(pugi::xml_node parent, std::string_view path, std::uint32_t& value) {
  read_whole_number(parent, path, value);
}

std::string format_element(pugi::xml_node element) {
  std::string text;
  append_element(element, "", text);
  return text;
}

}  // namespace mb
