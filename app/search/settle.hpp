#pragma once

#include "science/log.hpp"
#include "search/measurer.hpp"
#include "search/screen.hpp"

namespace mb {

/// The bars for the slabs that follow this log.
Bars bars_after(const Log& log, const Parameters& parameters);

/// The log after a screened slab: measures whatever may be logged, in canonical order and up to the overflow, and
/// then as few of the other candidates as decide the best signals. Throws DeviceFault or Stopped.
Log settle(Log log, Slab slab, Screening screening, const Parameters& parameters, Measurer& measurer, Brake& brake);

}  // namespace mb
