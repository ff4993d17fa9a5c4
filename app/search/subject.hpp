#pragma once

#include <vector>

#include "science/parameters.hpp"
#include "science/plan.hpp"

namespace mb {

/// A workunit made ready for searching.
struct Subject {
  Parameters parameters;
  std::vector<Sample> samples;  ///< after baseline smoothing
  Plan plan;
};

/// Smooths and plans. Throws InputError if the samples hold nothing to search.
Subject prepare(Parameters parameters, std::vector<Sample> raw_samples);

}  // namespace mb
