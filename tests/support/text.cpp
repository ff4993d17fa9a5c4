#include "tests/support/text.hpp"

#include <fmt/core.h>

#include "science/parameters.hpp"

namespace mb::test {
namespace {

std::size_t place_of(std::string_view text, std::string_view part) {
  const std::size_t at = text.find(part);
  if (at == std::string_view::npos) throw std::logic_error(fmt::format("the text has no \"{}\"", part));
  return at;
}

}  // namespace

std::string replaced(std::string text, std::string_view from, std::string_view to) {
  for (std::size_t at = place_of(text, from); at != std::string::npos; at = text.find(from, at + to.size())) {
    text.replace(at, from.size(), to);
  }
  return text;
}

std::string with_value(std::string text, std::string_view element, std::string_view value) {
  const std::size_t start = place_of(text, fmt::format("<{}>", element)) + element.size() + 2;
  return text.replace(start, text.find(fmt::format("</{}>", element), start) - start, value);
}

std::string refusal_of(const std::function<void()>& action) {
  try {
    action();
  } catch (const InputError& error) {
    return error.what();
  }
  return "accepted";
}

}  // namespace mb::test
