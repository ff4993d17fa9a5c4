#pragma once

#include <map>
#include <string>

#include "bench/contenders.hpp"
#include "bench/scratch_folder.hpp"
#include "bench/workloads.hpp"

namespace mb {

/// One search of one workunit.
struct Run {
  double wall_seconds = 0;
  double cpu_seconds = 0;
  std::string failure;  ///< empty if it ended well and left a result
  bool timed_out = false;
  std::string result;    ///< the file's text
  std::string messages;  ///< its standard error and stderr.txt
};

/// Runs applications as benchMT does: in a slot folder, with the workunit as work_unit.sah. Each program keeps its
/// slot, and so the kernels that it compiled there.
class AppRunner {
 public:
  enum class Profiles { used, hidden };

  explicit AppRunner(Profiles profiles) : profiles_(profiles) {}

  /// Whatever the application does, it throws only Interrupted, and std::system_error if the disk is full.
  Run run(const Contender& contender, const Workload& job, double timeout_seconds);

 private:
  std::filesystem::path slot_of(const std::filesystem::path& program);

  Profiles profiles_;
  ScratchFolder folder_;
  std::map<std::filesystem::path, std::filesystem::path> slots_;
};

}  // namespace mb
