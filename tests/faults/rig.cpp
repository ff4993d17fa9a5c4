#include "tests/faults/rig.hpp"

#include <dlfcn.h>

#include <cstdlib>

#include "cpu/cpu_engine.hpp"
#include "formats/result.hpp"

namespace mb::test {
namespace {

std::filesystem::path layer_path() { return build_folder() / "tests/libfaulty_device.so"; }

template <class Function>
Function* from_layer(const char* name) {
  return reinterpret_cast<Function*>(dlsym(dlopen(layer_path().c_str(), RTLD_NOW), name));
}

void impose(const Fault& fault) { from_layer<decltype(set_fault)>("set_fault")(fault.text().c_str()); }

}  // namespace

Recipe dense_recipe() {
  Recipe recipe = tiny_recipe();
  Parameters& parameters = recipe.parameters;
  parameters.analysis_fft_lengths = 64 + 512 + 8192;
  parameters.autocorr_fftlen = 8192;
  parameters.chirps = {{20, 8192}, {150, 64 + 512}};
  parameters.autocorr_thresh = 8.5;
  parameters.gauss_null_chi_sq_thresh = 1.4;
  parameters.pulse_thresh = 7;
  parameters.triplet_thresh = 5;
  return recipe;
}

Recipe long_window_recipe() {
  Recipe recipe{.parameters = standard_parameters(1 << 16, tracking_angle_range)};
  Parameters& parameters = recipe.parameters;
  parameters.analysis_fft_lengths = 8;
  parameters.autocorr_fftlen = 0;
  parameters.chirps = {{2.5 * chirp_step(parameters, 8), 8}};
  parameters.pulse_max = 8192;
  parameters.pulse_thresh = 11;
  parameters.triplet_thresh = 8;
  return recipe;
}

Environment faulty_pocl(const Fault& fault) {
  Environment environment = only_pocl();
  environment["OPENCL_LAYERS"] = layer_path();
  environment["POCL_WORK_GROUP_SPECIALIZATION"] = "0";
  environment["FAULT"] = fault.text();
  return environment;
}

Rig::Rig(const Recipe& recipe, Tuning wanted)
    : tuning(std::move(wanted)), subject(prepare(recipe.parameters, synthesise(recipe))) {
  for (const auto& [name, value] : faulty_pocl({})) setenv(name.c_str(), value.c_str(), 1);
  const auto ignore = [](const auto&...) {};
  expected = search(subject, {}, *make_cpu_engine(1), *brake, ignore, ignore).findings;
  device = list_devices().at(0);
  restart();
}

void Rig::restart() { engine = make_opencl_engine(device, tuning, notes()); }

Attempt Rig::attempt(const Fault& fault) {
  Attempt attempt = attempt_once(fault);
  if (attempt.ending != Ending::refused) return attempt;
  impose({});
  engine->recover();
  if (search_on() == Ending::different) attempt.ending = Ending::different;
  return attempt;
}

Attempt Rig::attempt_once(const Fault& fault) {
  checkpoint_ = {};
  notes_.clear();
  impose(fault);
  const Ending ending = search_on();
  const std::lock_guard lock(mutex_);
  return {ending, notes_, injected()};
}

long Rig::injected() { return from_layer<decltype(faults_injected)>("faults_injected")(); }

long Rig::calls(const std::string& target) { return from_layer<decltype(calls_of)>("calls_of")(target.c_str()); }

Ending Rig::search_on() {
  try {
    const auto keep = [this](const SearchState& state, double /*fraction*/) { checkpoint_ = state; };
    const Findings found = search(subject, checkpoint_, *engine, *brake, keep, notes()).findings;
    return format_result("", found) == format_result("", expected) ? Ending::identical : Ending::different;
  } catch (const DeviceUnusable& refusal) {
    notes()(verbosity::always, refusal.what());
    return Ending::refused;
  }
}

Notes Rig::notes() {
  return [this](int level, const std::string& line) {
    const std::lock_guard lock(mutex_);
    if (level == verbosity::always) notes_ += line + '\n';
  };
}

}  // namespace mb::test
