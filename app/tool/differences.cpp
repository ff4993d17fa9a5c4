#include "tool/differences.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>

#include "formats/table.hpp"

namespace mb {
namespace {

constexpr std::size_t most_rows = 100;
constexpr double worth_a_row = 0.01;

using Matches = std::vector<std::optional<Deviation>>;

TableRow row_of(const Entry& entry, const std::string& difference) {
  const Signal& signal = entry.signal;
  return {fmt::format("{}{}", entry.best ? "best_" : "", name_of(signal.kind)),
          fmt::format("{}", signal.fft_len),
          fmt::format("{:.3f}", signal.freq),
          fmt::format("{:.4f}", signal.chirp_rate),
          fmt::format("{:.4g}", signal.peak_power),
          difference};
}

TableRow row_of(const Entry& entry, const Deviation& deviation) {
  TableRow row = row_of(entry, std::string(deviation.field));
  row.insert(row.end(), {fmt::format("{:.14g}", deviation.first), fmt::format("{:.14g}", deviation.second),
                         fmt::format("{:.3g}", deviation.tolerances)});
  return row;
}

std::vector<Deviation> failures(const Entry& first, const Entry& second) {
  std::vector<Deviation> all = deviations(first.signal, second.signal);
  std::erase_if(all, [](const Deviation& deviation) { return deviation.tolerances <= 1; });
  return all;
}

/// Whether two entries that don't match are still the same signal.
bool are_counterparts(const Entry& first, const Entry& second) {
  if (first.best != second.best || first.signal.kind != second.signal.kind) return false;
  if (first.best) return true;
  const std::vector<Deviation> failed = failures(first, second);
  return failed.size() == 1 || std::ranges::none_of(failed, [](const Deviation& deviation) {
           return deviation.field == "freq" || deviation.field == "time" || deviation.field == "chirp_rate";
         });
}

std::string table_of_differences(std::span<const Entry> first, std::span<const Entry> second,
                                 const Comparison& comparison) {
  std::vector<const Entry*> only_second;
  for (std::size_t j = 0; j < second.size(); ++j) {
    if (!comparison.second[j]) only_second.push_back(&second[j]);
  }
  std::vector<TableRow> rows{
      {"signal", "fft_len", "freq", "chirp_rate", "peak_power", "difference", "A", "B", "tolerances"}};
  for (std::size_t i = 0; i < first.size() && rows.size() <= most_rows; ++i) {
    if (comparison.first[i]) continue;
    const auto other =
        std::ranges::find_if(only_second, [&](const Entry* entry) { return are_counterparts(first[i], *entry); });
    if (other == only_second.end()) {
      rows.push_back(row_of(first[i], "only in A"));
    } else {
      for (const Deviation& deviation : failures(first[i], **other)) rows.push_back(row_of(first[i], deviation));
      only_second.erase(other);
    }
  }
  for (const Entry* entry : only_second) rows.push_back(row_of(*entry, "only in B"));
  for (std::size_t i = 0; i < first.size(); ++i) {
    const std::optional<Deviation>& match = comparison.first[i];
    if (match && match->tolerances > worth_a_row) rows.push_back(row_of(first[i], *match));
  }
  if (rows.size() == 1) return "";
  if (rows.size() > most_rows) {
    rows.resize(most_rows);
    rows.push_back({"and more"});
  }
  return '\n' + format_table(rows) + '\n';
}

std::string count_matches(char side, const Matches& matches) {
  return fmt::format("{}: {} of {} signals have a match\n", side,
                     std::ranges::count_if(matches, [](const auto& match) { return match.has_value(); }),
                     matches.size());
}

}  // namespace

std::string describe_comparison(std::span<const Entry> first, std::span<const Entry> second,
                                const Comparison& comparison) {
  std::string text = count_matches('A', comparison.first) + count_matches('B', comparison.second) +
                     table_of_differences(first, second, comparison);
  text += fmt::format("Result: {}", name_of(comparison.verdict));
  // Rounded down, so that 100.00 means no difference at all.
  if (comparison.quality) text += fmt::format(", Q = {:.2f}%", std::floor(*comparison.quality * 100) / 100);
  return text + '\n';
}

}  // namespace mb
