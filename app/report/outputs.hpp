#pragma once

#include <optional>
#include <span>
#include <string>

#include "report/groups.hpp"
#include "report/waterfall.hpp"

namespace mb {

/// A row for each detection, in the order of the groups.
std::string signals_csv(std::span<const Group> groups);
std::string signals_json(const Survey& survey, std::span<const Group> groups);
/// `waterfalls` has an element for each group.
std::string report_page(const Survey& survey, std::span<const Group> groups,
                        std::span<const std::optional<Waterfall>> waterfalls);

}  // namespace mb
