#include "opencl/verdicts.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <chrono>

// A stored verdict is "passed", or the day's number and what was wrong.

namespace mb {
namespace {

constexpr std::string_view passed = "passed";

/// A failure holds for its day only, as the cause may have been heat or a clock that has since been lowered.
std::string today() {
  return fmt::format("{} ", floor<std::chrono::days>(std::chrono::system_clock::now()).time_since_epoch().count());
}

/// One program surrounds clFFT's kernels, which differ for each length.
std::string key_of(const ProgramUse& program) {
  return fmt::format("verdict 2 {:016x} {}", program.fingerprint,
                     program.kind == ProgramKind::library_spectra ? program.fft_length : 0);
}

}  // namespace

void Verdicts::require_passes(const std::map<int, DecoyShape>& shapes, FftSource fft, Brake& brake) {
  const auto reject_failed = [&] {
    for (const ProgramUse& program : gpu_.used_programs) {
      const std::string failure = failure_of(program).value_or("");
      if (!failure.empty()) throw ProgramRejected(failure);
    }
  };
  reject_failed();
  // By rising length, which is the order in which they are compiled.
  for (const ProgramUse& program : gpu_.used_programs) {
    if (program.kind == ProgramKind::audit || failure_of(program)) continue;
    test(shapes.at(program.fft_length), program.precision, fft, brake);
    reject_failed();
  }
}

void Verdicts::test(const DecoyShape& shape, Precision precision, FftSource fft, Brake& brake) {
  ++trials_;
  Trial trial(gpu_, Decoy(shape, shape.fft_length), precision, fft, brake);
  std::vector<ProgramUse> untested = trial.programs();
  std::erase_if(untested, [&](const ProgramUse& program) { return failure_of(program).has_value(); });
  std::string failure;
  try {
    trial.run("self-test");
  } catch (const DeviceError&) {
    throw;
  } catch (const DeviceFault& fault) {
    // One slip says nothing about a program, and takes the ladder as any other does.
    if (suspects_.insert(key_of(untested.at(0))).second) throw;
    failure = fault.what();
  }
  for (const ProgramUse& program : untested) record(program, failure);
}

std::optional<std::string> Verdicts::failure_of(const ProgramUse& program) {
  const std::string key = key_of(program);
  if (const auto known = failures_.find(key); known != failures_.end()) return known->second;
  const std::string verdict = stored_.load(key).value_or("");
  if (verdict == passed) return failures_[key];
  if (const std::string day = today(); verdict.starts_with(day)) {
    return failures_[key] = verdict.substr(day.size()) + ", in an earlier run";
  }
  return std::nullopt;
}

void Verdicts::record(const ProgramUse& program, const std::string& failure) {
  failures_[key_of(program)] = failure;
  if (stored_.enabled()) stored_.store(key_of(program), failure.empty() ? std::string(passed) : today() + failure);
}

}  // namespace mb
