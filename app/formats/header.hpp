#pragma once

#include <pugixml.hpp>
#include <string>

#include "science/parameters.hpp"

namespace mb {

/// What the search needs of a workunit_header element.
struct Header {
  std::string name;
  Parameters parameters;
  int bits_per_sample = 2;
};

/// The header of a workunit's or a result's root element. Throws InputError if there is none.
pugi::xml_node find_header(pugi::xml_node root);

/// Throws InputError for values that are no numbers, but checks no limits.
Header read_header(pugi::xml_node element);

/// The workunit_header element. Every number reads back exactly.
std::string format_header(const Header& header);

}  // namespace mb
