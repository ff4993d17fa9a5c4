#include "search/ladder.hpp"

#include <fmt/core.h>

#include <utility>

namespace mb {
namespace {

/// A device that errs this often in one workunit is likely to err unnoticed too.
constexpr int most_faults = 8;

template <class Fault>
bool is_a(const DeviceFault& fault) {
  return dynamic_cast<const Fault*>(&fault) != nullptr;
}

}  // namespace

bool is_miscomputation(const DeviceFault& fault) { return !is_a<DeviceError>(fault) && !is_a<ProgramRejected>(fault); }

void Ladder::answer(const DeviceFault& fault, int pairs_done) {
  const char* remedy = remedy_for(fault, pairs_done);
  notes_(verbosity::always,
         fmt::format("Device fault on {}: {}; {}.", engine_.name(), fault.what(), remedy ? remedy : "giving up"));
  if (remedy == nullptr) throw DeviceUnusable(fmt::format("{} keeps failing: {}", engine_.name(), fault.what()));
  engine_.recover();
}

const char* Ladder::remedy_for(const DeviceFault& fault, int pairs_done) {
  if (is_a<MemoryShortage>(fault) && engine_.use_less_memory()) return "repeating that work with smaller buffers";
  if (++faults_ >= most_faults) return nullptr;
  const bool again = std::exchange(last_fault_at_, pairs_done) == pairs_done;
  if (!again && faults_ <= most_faults / 2 && !is_a<ProgramRejected>(fault)) return "repeating that work";
  if (caution_ == Caution::independent_fft) return nullptr;
  caution_ = caution_ == Caution::none ? Caution::full_precision : Caution::independent_fft;
  return caution_ == Caution::full_precision ? "repeating that work at full precision"
                                             : "repeating that work with clFFT";
}

}  // namespace mb
