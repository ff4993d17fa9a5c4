#pragma once

#include <string>
#include <string_view>

namespace mb::test {

/// Opens the page in headless Chromium, with no network, and returns the value of a JavaScript expression as text.
/// Throws if a script fails or the page asks for any other file.
std::string evaluate_in_browser(std::string page, std::string_view expression);

}  // namespace mb::test
