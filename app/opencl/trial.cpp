#include "opencl/trial.hpp"

#include <algorithm>

#include "opencl/fold_shape.hpp"

namespace mb {
namespace {

constexpr int triplet_window = 32;
constexpr int shortest_pulse_window = 101;  // enough for three levels of folds to reach their limits

/// A short window that the same program folds. 0 if none does.
int window_like(int window, const Gpu& gpu) {
  const std::vector<FoldClass> classes = fold_classes(gpu.capabilities, gpu.tuning.pulse_group_size);
  const std::optional<FoldShape> wanted = fold_shape(classes, window);
  if (!wanted) return 0;
  for (int length = shortest_pulse_window; length < 2 * std::max(window, shortest_pulse_window); length *= 2) {
    const std::optional<FoldShape> shape = fold_shape(classes, length);
    if (shape && shape->program == wanted->program) return length;
  }
  return window;
}

Tuning tuning_for(const Decoy& decoy, Tuning tuning) {
  constexpr std::size_t most_bytes_a_sample = 16;  // of one job, in one buffer
  const std::size_t jobs = decoy.subject().plan.pairs.size() / 2;
  const std::size_t mib = divide_up(jobs * most_bytes_a_sample * decoy.subject().samples.size(), 1 << 20);
  tuning.buffer_mib = static_cast<int>(std::min<std::size_t>(tuning.buffer_mib, mib));
  tuning.signals_on_gpu = true;
  tuning.two_queues = false;
  tuning.pulse_launches = 1;
  return tuning;
}

}  // namespace

std::map<int, DecoyShape> decoy_shapes(const Subject& subject, const Gpu& gpu) {
  const Parameters& parameters = subject.parameters;
  std::map<int, DecoyShape> shapes;
  for (const auto& [length, all] : searches_by_length(subject.plan)) {
    DecoyShape& shape = shapes[length] = {length, 0, parameters.gauss_pot_length};
    for (const Kind kind : all_kinds) shape.searched[kind] = is_searched(parameters, all, kind);
    if (all.pulses) shape.window = window_like(windows_of(parameters, length).length, gpu);
    shape.searched[Kind::pulse] = shape.window > 0;
    if (shape.window == 0) shape.window = shape.searched[Kind::triplet] ? triplet_window : 1;
  }
  return shapes;
}

Trial::Trial(const Gpu& gpu, Decoy decoy, Precision precision, FftSource fft, Brake& brake)
    : decoy_(std::move(decoy)),
      gpu_(gpu, tuning_for(decoy_, gpu.tuning)),
      screen_(gpu_, decoy_.subject(), precision, fft, brake) {}

std::vector<ProgramUse> Trial::programs() const {
  const Precision lowest = std::ranges::min(gpu_.used_programs, {}, &ProgramUse::precision).precision;
  std::vector<ProgramUse> tested;
  std::ranges::copy_if(gpu_.used_programs, std::back_inserter(tested), [&](const ProgramUse& program) {
    return program.precision == lowest && program.kind != ProgramKind::audit;
  });
  return tested;
}

bool Trial::uses_clfft() const {
  return std::ranges::count(programs(), ProgramKind::library_spectra, &ProgramUse::kind) > 0;
}

}  // namespace mb
