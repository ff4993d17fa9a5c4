#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "config/choices.hpp"

namespace mb {

/// Switches for multibeam, of which no two set the same thing.
class Line {
 public:
  Line() = default;
  /// Throws InputError for a switch that is unknown or malformed.
  explicit Line(std::string_view text);

  const Choices& choices() const { return choices_; }
  /// The switches of `other` replace ours that set the same thing.
  Line with(const Line& other) const;
  Line without(const Line& other) const;
  /// Whether one of the switches of `other` sets the same thing as one of ours.
  bool overlaps(const Line& other) const { return without(other).choices_.size() != choices_.size(); }

  /// Empty for the defaults.
  std::string text() const;
  /// "defaults" for the defaults.
  std::string label() const;
  std::vector<std::string> words() const;

  /// The line of the application's messages in which it says that it replaced or ignored one of these switches, if any.
  std::string objection(std::string_view messages) const;

 private:
  Choices choices_;
};

}  // namespace mb
