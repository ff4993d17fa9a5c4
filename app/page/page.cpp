#include "page/page.hpp"

#include <fmt/core.h>

#include <nlohmann/json.hpp>

namespace mb {
namespace {

constexpr std::string_view style =
#include "embedded/page.css.inc"
    ;
constexpr std::string_view library =
#include "embedded/page.js.inc"
#include "embedded/plot.js.inc"
    ;

// Without a "<", no text can end the script element that holds it.
std::string without_tags(std::string_view json) {
  std::string text;
  text.reserve(json.size());
  for (const char c : json) text += c == '<' ? std::string_view("\\u003c") : std::string_view(&c, 1);
  return text;
}

}  // namespace

std::string format_json(const Json& value, int indent) {
  return value.dump(indent, ' ', false, Json::error_handler_t::replace) + "\n";
}

std::string make_page(std::string_view script, const Json& data) {
  return fmt::format(R"(<!DOCTYPE html>
<html lang="en">
<head>
<meta charset="utf-8">
<meta name="viewport" content="width=device-width, initial-scale=1">
<meta http-equiv="Content-Security-Policy"
  content="default-src 'none'; img-src data:; style-src 'unsafe-inline'; script-src 'unsafe-inline'">
<title>Multibeam</title>
<style>{}</style>
</head>
<body>
<noscript>This page draws itself with JavaScript. It loads nothing from the network.</noscript>
<main></main>
<script type="application/json" id="data">{}</script>
<script>'use strict';
{}{}</script>
</body>
</html>
)",
                     style, without_tags(format_json(data, -1)), library, script);
}

}  // namespace mb
