#include "bench/testbed.hpp"

namespace mb {

ProgramTestbed::ProgramTestbed(Contender application, std::vector<Workload> jobs)
    : application_(std::move(application)), jobs_(std::move(jobs)), standard_(jobs_.empty()) {}

bool ProgramTestbed::resize(double size) {
  if (standard_) jobs_ = standard_jobs(size);
  return standard_;
}

Run ProgramTestbed::run(const Line& line, std::size_t job, double timeout_seconds) {
  Contender contender = application_;
  for (const std::string& word : line.words()) contender.switches.push_back(word);
  return runner_.run(contender, jobs_[job], timeout_seconds);
}

}  // namespace mb
