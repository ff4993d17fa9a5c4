#pragma once

#include "config/choices.hpp"
#include "search/notes.hpp"

namespace mb {

/// What decides whether a switch has an effect.
struct Circumstances {
  bool opencl = true;
  bool under_client = false;
  /// BOINC chose the device, or the CPU and its threads.
  bool assigned = false;
};

/// Notes one line for each problem and each switch that has no effect, and one for each source of changed settings.
void review_choices(const Choices& choices, const Circumstances& circumstances, const Notes& notes);

}  // namespace mb
