#pragma once

#include "bench/line.hpp"
#include "bench/runner.hpp"
#include "system/stopwatch.hpp"

namespace mb {

/// An application on a device, with work to time it on.
class Testbed {
 public:
  virtual ~Testbed() = default;

  virtual const std::vector<Workload>& jobs() const = 0;
  /// Makes the jobs this part of real workunits. False if they cannot change.
  virtual bool resize(double size) = 0;
  virtual Run run(const Line& line, std::size_t job, double timeout_seconds) = 0;
  /// Seconds.
  virtual double now() const = 0;
};

/// Runs a program, which sees no tuned profile.
class ProgramTestbed : public Testbed {
 public:
  /// The application's own switches go with every line. Without jobs, `resize` makes the standard set.
  ProgramTestbed(Contender application, std::vector<Workload> jobs);

  const std::vector<Workload>& jobs() const override { return jobs_; }
  bool resize(double size) override;
  Run run(const Line& line, std::size_t job, double timeout_seconds) override;
  double now() const override { return age_.seconds(); }

 private:
  Contender application_;
  std::vector<Workload> jobs_;
  bool standard_;
  Stopwatch age_;
  AppRunner runner_{AppRunner::Profiles::hidden};
};

}  // namespace mb
