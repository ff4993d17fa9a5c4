#pragma once

#include <functional>

#include "science/log.hpp"
#include "search/measurer.hpp"
#include "search/screen.hpp"

namespace mb {

/// The bars for the slabs that follow this log.
Bars bars_after(const Log& log, const Parameters& parameters);

/// Gets the log when only other kinds' bests are still to be measured. After an overflow it is not called.
using OnGaussianBar = std::function<void(const Log&)>;

/// The log after a screened slab: measures whatever may be logged, in canonical order and up to the overflow, and
/// then as few of the other candidates as decide the best signals. Throws DeviceFault or Stopped.
Log settle(Log log, Slab slab, Screening screening, const Parameters& parameters, Measurer& measurer, Brake& brake,
           const OnGaussianBar& on_gaussian_bar);

}  // namespace mb
