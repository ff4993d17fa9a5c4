#include "search/subject.hpp"

#include <algorithm>
#include <functional>

#include "science/smoothing.hpp"

namespace mb {

Subject prepare(Parameters parameters, std::vector<Sample> raw_samples) {
  if (std::ranges::adjacent_find(raw_samples, std::not_equal_to()) == raw_samples.end()) {
    throw InputError("the workunit's data is constant: all its samples have the same value");
  }
  smooth_baseline(raw_samples, parameters.bsmooth_chunk_size, parameters.bsmooth_boxcar_length);
  Plan plan = make_plan(parameters);
  return {std::move(parameters), std::move(raw_samples), std::move(plan)};
}

}  // namespace mb
