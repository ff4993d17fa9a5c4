#pragma once

#include <span>
#include <string>

#include "science/comparison.hpp"

namespace mb {

/// The counts of matches, a table of what differs by more than a hundredth of its tolerance, and the verdict with Q.
std::string describe_comparison(std::span<const Entry> first, std::span<const Entry> second,
                                const Comparison& comparison);

}  // namespace mb
