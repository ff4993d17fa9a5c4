#pragma once

#include <cstddef>
#include <cstdint>
#include <optional>
#include <pugixml.hpp>
#include <string>
#include <string_view>

namespace mb {

/// A workunit or a result file. Those are nearly XML: attributes may lack quotes, remarks stand between elements,
/// a workunit's payload is not escaped, and a result may lack its last end tag.
class Markup {
 public:
  struct Form {
    const char* root;
    std::size_t max_bytes;  ///< without the payload
    bool may_end_early;     ///< the root's end tag is optional
  };
  static constexpr std::size_t max_depth = 16;
  static constexpr int max_elements = 3'000'000;

  /// Throws InputError. `text` must outlive this.
  Markup(std::string_view text, const Form& form);

  pugi::xml_node root() const { return document_.document_element(); }
  /// All that stands between the tags of the root's `data` element.
  std::optional<std::string_view> payload() const { return payload_; }
  bool ends_early() const { return ends_early_; }

 private:
  pugi::xml_document document_;
  std::optional<std::string_view> payload_;
  bool ends_early_ = false;
};

/// The element at a path such as "a/b", or a null node. Throws InputError if there are two.
pugi::xml_node element_at(pugi::xml_node parent, std::string_view path);

/// A missing or empty element is 0. Throws InputError if it holds anything but one number of the type.
void read_number(pugi::xml_node parent, std::string_view path, double& value);
void read_number(pugi::xml_node parent, std::string_view path, int& value);
void read_number(pugi::xml_node parent, std::string_view path, std::uint32_t& value);

/// As stock readers need it: one element a line, `length` without quotes, and no text between elements.
std::string format_element(pugi::xml_node element);

}  // namespace mb
