#pragma once

#include <nlohmann/json_fwd.hpp>
#include <string>
#include <string_view>

namespace mb {

using Json = nlohmann::ordered_json;

/// Bytes that are not UTF-8, as in some file names, become U+FFFD. An `indent` of -1 gives one line.
std::string format_json(const Json& value, int indent = 1);

/// One HTML file that loads nothing else. `script` fills it from the constant `data`, with the functions of page.js and
/// plot.js. Users' text belongs in `data` alone, which those functions never treat as markup.
std::string make_page(std::string_view script, const Json& data);

}  // namespace mb
