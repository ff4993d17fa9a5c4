#pragma once

#include <filesystem>
#include <functional>
#include <map>
#include <string>
#include <string_view>
#include <vector>

#include "bench/process.hpp"
#include "synthesis/recipe.hpp"
#include "tests/support/folders.hpp"

namespace mb::test {

using Environment = std::map<std::string, std::string>;

/// Three FFT lengths, so that PoCL has few kernels to compile, and thresholds at which noise gives signals of every
/// kind.
Recipe tiny_recipe(std::uint64_t seed = 1);
/// Long enough to be interrupted, in proportion to `chirp_limit`, with spikes from beginning to end.
Recipe lengthy_recipe(std::uint64_t seed = 1, double chirp_limit = 8000);
Recipe overflow_recipe();
/// The result of an undisturbed run of the CPU engine.
std::string expected_result(const std::string& workunit);

/// `multibeam` with the words of `line`, in `folder`.
Command multibeam(const std::filesystem::path& folder, std::string_view line, Environment environment = {});

/// Empty if there is no such file.
std::string contents(const std::filesystem::path& file);
std::vector<std::string> lines_of(std::string_view text);
/// Polls. The limit is generous, for a busy machine on which PoCL has to compile.
bool eventually(const std::function<bool()>& condition, double seconds = 400);

/// PoCL is the only driver, with one device.
Environment only_pocl();

/// Shows PoCL as two GPUs to programs that run in `environment()`.
class PretendGpus {
 public:
  struct Context {
    std::string workunit;  ///< as init_data.xml has them
    std::string assigned;
    std::string opened;  ///< the device's index
  };

  Environment environment(const std::string& vendor = "NVIDIA Corporation") const;
  /// "slow", "stuck" or "full": see pretend_gpus.cpp.
  void set(const char* condition, bool on) const;
  bool is_stuck() const { return std::filesystem::exists(folder_ / "building"); }
  std::vector<Context> contexts() const;

 private:
  ScratchFolder folder_;
};

/// Has the tiny recipe's kernels compiled once, so that tasks and tests side by side do not each compile them.
void compile_kernels();

}  // namespace mb::test
