#include "opencl/pipeline.hpp"

#include <fmt/core.h>

#include <algorithm>

namespace mb {

Pipeline::Pipeline(Workspace& workspace, const GaussianTables* gaussians, const Pair& searches, Precision precision,
                   FftSource fft)
    : workspace_(workspace),
      fft_length_(searches.fft_length),
      windows_(windows_of(workspace.subject.parameters, fft_length_)) {
  const Gpu& gpu = workspace.gpu;
  const bool triplets = searches_triplets(workspace.subject.parameters, fft_length_);
  if (fft == FftSource::fused) {
    spectra_ = make_fused_spectra(workspace, fft_length_, precision, triplets || searches.gaussians || searches.pulses);
  }
  if (!spectra_) spectra_ = make_library_spectra(workspace, fft_length_);
  precision = spectra_->precision();

  if (searches.gaussians) gaussians_.emplace(workspace, *gaussians, fft_length_, precision);
  if (triplets) triplets_.emplace(workspace, fft_length_, precision);
  if (!searches.pulses) return;
  if (const auto shape = fold_shape(fold_classes(gpu.capabilities, gpu.tuning.pulse_group_size), windows_.length)) {
    pulses_.emplace(workspace, fft_length_, *shape, precision);
  }
}

bool Pipeline::prepare() {
  if (fitting_jobs_ > 0) return false;
  scratch_bytes_ = spectra_->scratch_bytes();
  if (pulses_) scratch_bytes_.quantised = pulses_->quantised_bytes();
  fitting_jobs_ = workspace_.gpu.scratch.reserve(scratch_bytes_);
  spectra_->prepare();
  return true;
}

std::size_t Pipeline::most_jobs() const {
  return static_cast<std::size_t>(std::clamp<double>(spectra_->affordable_jobs(), 1, fitting_jobs_));
}

void Pipeline::run(int queue, cl_uint first_job, cl_uint jobs, const Pair& searches) {
  const Batch batch{queue, workspace_.gpu.scratch.lend(queue, scratch_bytes_), first_job, jobs};
  spectra_->run(batch, triplets_ || searches.gaussians || searches.pulses);
  if (searches.gaussians && gaussians_) gaussians_->run(batch);
  if (searches.pulses && pulses_) {
    pulses_->run(batch);
  } else if (triplets_) {
    triplets_->run(batch);
  }
}

Candidate Pipeline::candidate_of(const Record& record, int pair) const {
  const Parameters& parameters = workspace_.subject.parameters;
  const Pair& searches = workspace_.subject.plan.pairs[pair];
  const auto kind = static_cast<Kind>(record.kind);
  const bool of_spectrum = kind == Kind::spike || kind == Kind::autocorr;
  const bool of_window = kind == Kind::pulse || kind == Kind::triplet;

  const bool claimed = record.tolerance != INFINITY;
  if (record.kind >= all_kinds.size() || !is_searched(parameters, searches, kind) ||
      record.line >= static_cast<cl_uint>(of_spectrum ? windows_.spectra : fft_length_) ||
      (!of_spectrum && record.line == 0) || record.window >= static_cast<cl_uint>(of_window ? windows_.count() : 1) ||
      record.chain >= static_cast<cl_uint>(kind == Kind::pulse ? FoldLayout{windows_.length}.chain_count() : 1) ||
      (claimed && !std::isfinite(record.value + record.tolerance + record.chisqr + record.null_chisqr))) {
    throw DeviceFault(fmt::format("range check: an impossible candidate at FFT length {}", fft_length_));
  }

  // The powers of finite samples can leave only the range of halves.
  if (!claimed && !of_spectrum && precision() == Precision::full && !std::isfinite(record.value)) {
    throw DeviceFault(fmt::format("range check: a power at FFT length {} is not a number", fft_length_));
  }

  const int line = static_cast<int>(record.line);
  const int rows = spectra_->first_pass_length();
  const int bin = line / (fft_length_ / rows) + line % (fft_length_ / rows) * rows;
  Candidate candidate{kind, pair, of_spectrum ? line : bin, static_cast<int>(record.window)};
  if (!claimed) return candidate;
  candidate.may_log = record.may_log != 0;
  candidate.claim = Claim{record.value, record.tolerance};
  candidate.ceiling =
      kind == Kind::gaussian && gaussians_ ? gaussians_->ceiling_of(record) : record.value + record.tolerance;
  candidate.chains = {static_cast<int>(record.chain), static_cast<int>(record.chain)};
  return candidate;
}

}  // namespace mb
