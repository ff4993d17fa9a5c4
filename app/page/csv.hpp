#pragma once

#include <string>
#include <string_view>

namespace mb {

/// Builds RFC 4180 text, a cell at a time.
class Csv {
 public:
  /// Text that a spreadsheet would take for a formula gets an apostrophe in front.
  Csv& text(std::string_view value);
  /// With all its digits. The cell is empty if it is not finite.
  Csv& number(double value);
  void end_row();

  const std::string& contents() const { return contents_; }

 private:
  Csv& cell(std::string_view written);

  std::string contents_;
  bool in_row_ = false;
};

}  // namespace mb
