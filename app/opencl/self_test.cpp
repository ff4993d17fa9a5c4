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

  /// Also tests the programs that the screen keeps in reserve.
  void judge(const DecoyShape& shape, Precision precision, SelfTestRow& row) {
    SelfTestRow own;
    bool has_reserves = false;
    with_trial(shape, precision, own, [&](Trial& trial) {
      for (int i = 0; i < first_runs; ++i) run(trial, own);
      for (const ProgramUse& program : trial.programs()) {
        if (own.faults == 0) passed_.push_back(program);
        if (own.faults == first_runs) failed_.emplace(program, own.first_fault);
      }
      has_reserves = trial.has_reserves();
    });
    row.add(own);
    if (has_reserves) judge(shape, Precision::full, row);
  }

  void record(Verdicts& verdicts) const {
    // In this order, so that a program which several lengths share is not blamed for another's failure.
    for (const auto& [program, failure] : failed_) verdicts.record(program, failure);
    for (const ProgramUse& program : passed_) verdicts.record(program, "");
  }

  void stress(const DecoyShape& shape, SelfTestRow& row, double seconds) {
    with_trial(shape, gpu_.tuning.precision, row, [&](Trial& trial) {
      const Stopwatch turn;
      do {
        run(trial, row);
      } while (turn.seconds() < seconds);
    });
  }

 private:
  template <class Work>
  void with_trial(const DecoyShape& shape, Precision precision, SelfTestRow& row, Work work) {
    try {
      translating_errors([&] {
        Trial trial(gpu_, Decoy(shape, ++seed_), precision, gpu_.tuning.fft, brake_);
        work(trial);
      });
    } catch (const DeviceError& error) {
      row.add({.runs = 1, .faults = 1, .first_fault = error.what()});
    }
  }

  static void run(Trial& trial, SelfTestRow& row) {
    try {
      const Decoy::Marks marks = trial.run("self-test");
      row.add({.signals = marks.signals, .runs = 1, .worst_error = marks.worst_error});
    } catch (const DeviceError&) {
      throw;
    } catch (const DeviceFault& fault) {
      row.add({.runs = 1, .faults = 1, .first_fault = fault.what()});
    }
  }

  const Gpu& gpu_;
  Brake& brake_;
  std::uint64_t seed_ = 0;
  std::vector<ProgramUse> passed_;
  std::map<ProgramUse, std::string> failed_;
};

}  // namespace

std::vector<SelfTestRow> run_self_test(const Gpu& gpu, Verdicts& verdicts, const Subject& subject,
                                       double stress_seconds, Brake& brake) {
  SelfTest test(gpu, brake);
  std::vector<DecoyShape> shapes;
  std::vector<SelfTestRow> rows;
  for (const auto& [length, shape] : decoy_shapes(subject, gpu)) {
    shapes.push_back(shape);
    test.judge(shape, gpu.tuning.precision, rows.emplace_back(SelfTestRow{length, shape.searched}));
  }
  test.record(verdicts);

  const Stopwatch stressed;
  const double turn_seconds = std::min(stress_seconds / static_cast<double>(rows.size()), longest_turn_seconds);
  for (std::size_t i = 0; stressed.seconds() < stress_seconds; i = (i + 1) % rows.size()) {
    shapes[i].least_samples = std::max(shapes[i].least_samples, subject.parameters.nsamples);
    shapes[i].jobs = stress_jobs;
    test.stress(shapes[i], rows[i], turn_seconds);
  }
  return rows;
}

}  // namespace mb
