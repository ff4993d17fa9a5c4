#include "tests/app/harness.hpp"

#include <cmath>
#include <fstream>
#include <thread>

#include "config/text.hpp"
#include "formats/files.hpp"
#include "system/operating_system.hpp"

namespace mb::test {

Recipe tiny_recipe(std::uint64_t seed) {
  Recipe recipe{.parameters = standard_parameters(1 << 15, drifting_angle_range), .seed = seed, .name = "tiny"};
  Parameters& parameters = recipe.parameters;
  parameters.analysis_fft_lengths = 64 + 512 + 4096;
  parameters.chirps = {{40, parameters.analysis_fft_lengths}};
  parameters.spike_thresh = 12;
  parameters.autocorr_thresh = 9.5;
  parameters.gauss_null_chi_sq_thresh = 1.5;
  parameters.gauss_power_thresh = 2.5;
  parameters.gauss_peak_power_thresh = 2.3;
  parameters.pulse_thresh = 6;
  parameters.triplet_thresh = 4.8;
  Plant triplet = typical_plant(parameters, Kind::triplet, 64);
  triplet.period = 4 * 64 / parameters.sample_rate;
  recipe.plants = {triplet};
  return recipe;
}

Recipe lengthy_recipe(std::uint64_t seed, double chirp_limit) {
  Recipe recipe = tiny_recipe(seed);
  Parameters& parameters = recipe.parameters;
  limit_chirps(parameters, chirp_limit);
  // At any length, the result stays within the 64 KiB that BOINC takes.
  parameters.spike_thresh = 6.5 + std::log(chirp_limit);
  parameters.autocorr_thresh = 12;
  parameters.gauss_null_chi_sq_thresh = 2;
  parameters.triplet_thresh = 7;
  parameters.pulse_thresh = 12;
  recipe.plants.clear();
  return recipe;
}

Recipe overflow_recipe() {
  Recipe recipe = tiny_recipe();
  recipe.parameters.spike_thresh = 9;
  recipe.parameters.max_signals = 30;
  return recipe;
}

std::string expected_result(const std::string& workunit) {
  const ScratchFolder folder;
  replace_file(folder / "a.wu", workunit);
  const Outcome outcome = run_process(multibeam(folder.path(), "-cpu -nthreads 1 a.wu"));
  if (!outcome.succeeded()) throw std::runtime_error(outcome.err);
  return read_file(folder / "a.result.sah", 1 << 24);
}

Command multibeam(const std::filesystem::path& folder, std::string_view line, Environment environment) {
  Command command{split(line, " "), folder, std::move(environment)};
  command.arguments.insert(command.arguments.begin(), build_folder() / "multibeam");
  return command;
}

std::string contents(const std::filesystem::path& file) {
  try {
    return read_file(file, 1 << 28);
  } catch (const InputError&) {
    return "";
  }
}

std::vector<std::string> lines_of(std::string_view text) { return split(text, "\n"); }

bool eventually(const std::function<bool()>& condition, double seconds) {
  const Stopwatch waited;
  for (int pause_ms = 1; !condition(); pause_ms = std::min(pause_ms + 1, 200)) {
    if (waited.seconds() > seconds) return false;
    std::this_thread::sleep_for(std::chrono::milliseconds(pause_ms));
  }
  return true;
}

Environment only_pocl() { return {{"OCL_ICD_VENDORS", "pocl.icd"}, {"POCL_DEVICES", "pthread"}}; }

Environment PretendGpus::environment(const std::string& vendor) const {
  Environment environment = only_pocl();
  environment["POCL_DEVICES"] = "pthread pthread";  // alike, so that they share compiled kernels
  environment["POCL_MAX_PTHREAD_COUNT"] = "1";
  environment["OPENCL_LAYERS"] = build_folder() / "tests/libpretend_gpus.so";
  environment["PRETEND_VENDOR"] = vendor;
  environment["PRETEND_FOLDER"] = folder_.path();
  return environment;
}

void PretendGpus::set(const char* condition, bool on) const {
  if (on) replace_file(folder_ / condition, "");
  if (!on) std::filesystem::remove(folder_ / condition);
}

std::vector<PretendGpus::Context> PretendGpus::contexts() const {
  std::vector<Context> contexts;
  std::ifstream log(folder_ / "contexts");
  for (Context context; log >> context.workunit >> context.assigned >> context.opened;) contexts.push_back(context);
  return contexts;
}

void compile_kernels() {
  std::unique_ptr<FileLock> turn;
  eventually([&] { return (turn = FileLock::try_take(build_folder() / "tests/kernels.lock")) != nullptr; });
  const ScratchFolder folder;
  const PretendGpus gpus;
  replace_file(folder / "a.wu", make_workunit(tiny_recipe()));
  run_process(multibeam(folder.path(), "a.wu", gpus.environment()));
}

}  // namespace mb::test
