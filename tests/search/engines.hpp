#pragma once

#include <functional>
#include <memory>
#include <string>
#include <vector>

#include "search/search.hpp"

namespace mb::test {

/// An engine whose screens are one function.
std::unique_ptr<Engine> engine_of(std::function<Screening(const Subject&, Slab, const Bars&)> screen);

/// Every place in the slab, as a candidate.
Screening every_place(const Subject& subject, Slab slab, const Bars& bars);

/// What the host finds when it measures every place: the answer that each screen must lead to.
Findings findings_without_a_screen(const Subject& subject);

struct Watched {
  Findings findings;
  SearchTimes times;
  std::vector<SearchState> states;  ///< after each slab
  std::vector<double> fractions;
  std::vector<std::string> faults;
};

Watched watch_search(const Subject& subject, Engine& engine, const SearchState& from = {});

}  // namespace mb::test
