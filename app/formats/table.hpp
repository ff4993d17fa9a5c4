#pragma once

#include <string>
#include <vector>

namespace mb {

using TableRow = std::vector<std::string>;

/// Lines of text in columns. The first row is the heading; a column of numbers is aligned to the right.
std::string format_table(const std::vector<TableRow>& rows);

}  // namespace mb
