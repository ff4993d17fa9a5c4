#include "formats/table.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "formats/text.hpp"

namespace mb {

std::string format_table(const std::vector<TableRow>& rows) {
  struct Column {
    std::size_t width = 0;
    bool numeric = true;
  };
  std::vector<Column> columns;
  for (const TableRow& row : rows) {
    columns.resize(std::max(columns.size(), row.size()));
    for (std::size_t i = 0; i < row.size(); ++i) {
      columns[i].width = std::max(columns[i].width, row[i].size());
      if (&row != &rows.front() && !row[i].empty() && !parse_number<double>(row[i])) columns[i].numeric = false;
    }
  }
  std::string text;
  for (const TableRow& row : rows) {
    std::string line;
    for (std::size_t i = 0; i < row.size(); ++i) {
      line += columns[i].numeric ? fmt::format("{:>{}}  ", row[i], columns[i].width)
                                 : fmt::format("{:<{}}  ", row[i], columns[i].width);
    }
    text += line.substr(0, line.find_last_not_of(' ') + 1) + '\n';
  }
  return text;
}

}  // namespace mb
