#include "page/csv.hpp"

#include <fmt/core.h>

#include <cmath>

namespace mb {

Csv& Csv::text(std::string_view value) {
  const std::size_t first = value.find_first_not_of(" \t\r\n");
  const bool formula = first != std::string_view::npos && value.find_first_of("=+-@") == first;
  // Quotes also keep a spreadsheet that splits at semicolons from starting a cell inside the text.
  if (!formula && value.find_first_of("\",;\t\r\n") == std::string_view::npos) return cell(value);
  std::string quoted = formula ? "\"'" : "\"";
  for (const char c : value) quoted.append(c == '"' ? 2 : 1, c);
  return cell(quoted + '"');
}

Csv& Csv::number(double value) { return cell(std::isfinite(value) ? fmt::format("{}", value) : ""); }

void Csv::end_row() {
  contents_ += "\r\n";
  in_row_ = false;
}

Csv& Csv::cell(std::string_view written) {
  if (in_row_) contents_ += ',';
  contents_ += written;
  in_row_ = true;
  return *this;
}

}  // namespace mb
