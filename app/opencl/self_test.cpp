#include "opencl/self_test.hpp"

#include <algorithm>

namespace mb {
namespace {

constexpr int first_runs = 2;
constexpr int stress_jobs = 32;
constexpr double longest_turn_seconds = 1;

class SelfTest {
 public:
  SelfTest(const Gpu& gpu, Brake& brake) : gpu_(gpu), brake_(brake) {}

  /// Runs one decoy at least so often and so long, or until the driver fails. Returns its programs if it got that far.
  std::set<ProgramUse> take_turn(const DecoyShape& shape, SelfTestRow& row, int runs, double seconds) {
    try {
      return translating_errors([&] {
        Trial trial(gpu_, Decoy(shape, ++seed_), gpu_.tuning.precision, gpu_.tuning.fft, brake_);
        for (const Stopwatch turn; runs-- > 0 || turn.seconds() < seconds;) run(trial, row);
        return trial.programs();
      });
    } catch (const DeviceError& error) {
      count_fault(error, row);
      return {};
    }
  }

 private:
  static void run(Trial& trial, SelfTestRow& row) {
    try {
      const Decoy::Marks marks = trial.run("self-test");
      row.worst_error = std::max(row.worst_error, marks.worst_error);
      row.signals += marks.signals;
      ++row.runs;
    } catch (const DeviceError&) {
      throw;
    } catch (const DeviceFault& fault) {
      count_fault(fault, row);
    }
  }

  static void count_fault(const DeviceFault& fault, SelfTestRow& row) {
    ++row.runs;
    if (row.faults++ == 0) row.first_fault = fault.what();
  }

  const Gpu& gpu_;
  Brake& brake_;
  std::uint64_t seed_ = 0;
};

}  // namespace

std::vector<SelfTestRow> run_self_test(const Gpu& gpu, Verdicts& verdicts, const Subject& subject,
                                       double stress_seconds, Brake& brake) {
  SelfTest test(gpu, brake);
  std::vector<DecoyShape> shapes;
  std::vector<SelfTestRow> rows;
  std::map<ProgramUse, std::string> failed;
  std::set<ProgramUse> passed;
  for (const auto& [length, shape] : decoy_shapes(subject, gpu)) {
    shapes.push_back(shape);
    SelfTestRow& row = rows.emplace_back(SelfTestRow{length, shape.searched});
    for (const ProgramUse& program : test.take_turn(shape, row, first_runs, 0)) {
      if (row.faults == 0) passed.insert(program);
      if (row.faults == first_runs) failed.emplace(program, row.first_fault);
    }
  }
  // In this order, so that a program which several lengths share is not blamed for another's failure.
  for (const auto& [program, failure] : failed) verdicts.record(program, failure);
  for (const ProgramUse& program : passed) verdicts.record(program, "");

  const Stopwatch stressed;
  const double turn_seconds = std::min(stress_seconds / static_cast<double>(rows.size()), longest_turn_seconds);
  for (std::size_t i = 0; stressed.seconds() < stress_seconds; i = (i + 1) % rows.size()) {
    shapes[i].least_samples = std::max(shapes[i].least_samples, subject.parameters.nsamples);
    shapes[i].jobs = stress_jobs;
    test.take_turn(shapes[i], rows[i], 1, turn_seconds);
  }
  return rows;
}

}  // namespace mb
