#pragma once

#include <functional>
#include <string>
#include <string_view>

namespace mb::test {

/// Replaces every occurrence. Throws if there is none, as a test would then not test what it says.
std::string replaced(std::string text, std::string_view from, std::string_view to);

/// Replaces the content of the first element of that name.
std::string with_value(std::string text, std::string_view element, std::string_view value);

/// The message of the InputError that `action` throws, or "accepted".
std::string refusal_of(const std::function<void()>& action);

}  // namespace mb::test
