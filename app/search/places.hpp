#pragma once

#include <vector>

#include "search/screen.hpp"

namespace mb {

/// Adds every place where the pair is searched for this kind, which leaves that search wholly to the host.
void add_every_place(const Subject& subject, int pair, Kind kind, std::vector<Candidate>& candidates);

}  // namespace mb
