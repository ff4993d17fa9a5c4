#pragma once

#include "search/notes.hpp"
#include "search/screen.hpp"

namespace mb {

/// False for a driver's error, and for a program that was rejected before it did any work.
bool is_miscomputation(const DeviceFault& fault);

/// What to do about one workunit's faults: repeat the work, then at full precision, then with clFFT, then give up.
class Ladder {
 public:
  Ladder(Engine& engine, Notes notes) : engine_(engine), notes_(std::move(notes)) {}

  Caution caution() const { return caution_; }
  /// Notes the fault and its remedy. Throws DeviceUnusable if there is none.
  void answer(const DeviceFault& fault, int pairs_done);

 private:
  /// Null if there is none.
  const char* remedy_for(const DeviceFault& fault, int pairs_done);

  Engine& engine_;
  Notes notes_;
  Caution caution_ = Caution::none;
  int faults_ = 0;
  int last_fault_at_ = -1;
};

}  // namespace mb
