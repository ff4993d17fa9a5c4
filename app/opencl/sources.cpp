#include "opencl/sources.hpp"

namespace mb {
namespace {

constexpr const char* audit_cl =
#include "embedded/audit.cl.inc"
    ;
constexpr const char* autocorr_cl =
#include "embedded/autocorr.cl.inc"
    ;
constexpr const char* common_cl =
#include "embedded/common.cl.inc"
    ;
constexpr const char* fold_chains_cl =
#include "embedded/fold_chains.cl.inc"
    ;
constexpr const char* fold_first_cl =
#include "embedded/fold_first.cl.inc"
    ;
constexpr const char* fold_layout_cl =
#include "embedded/fold_layout.cl.inc"
    ;
constexpr const char* gaussians_cl =
#include "embedded/gaussians.cl.inc"
    ;
constexpr const char* highs_cl =
#include "embedded/highs.cl.inc"
    ;
constexpr const char* library_fft_cl =
#include "embedded/library_fft.cl.inc"
    ;
constexpr const char* numbers_cl =
#include "embedded/numbers.cl.inc"
    ;
constexpr const char* peaks_cl =
#include "embedded/peaks.cl.inc"
    ;
constexpr const char* pulses_cl =
#include "embedded/pulses.cl.inc"
    ;
constexpr const char* samples_cl =
#include "embedded/samples.cl.inc"
    ;
constexpr const char* series_cl =
#include "embedded/series.cl.inc"
    ;
constexpr const char* spectra_cl =
#include "embedded/spectra.cl.inc"
    ;
constexpr const char* transform_cl =
#include "embedded/transform.cl.inc"
    ;
constexpr const char* triplets_cl =
#include "embedded/triplets.cl.inc"
    ;

}  // namespace

std::string source_of(ProgramKind kind) {
  const std::string common = common_cl;
  switch (kind) {
    case ProgramKind::audit:
      return common + audit_cl;
    case ProgramKind::fused_spectra:
      return common + peaks_cl + numbers_cl + transform_cl + samples_cl + autocorr_cl + spectra_cl;
    case ProgramKind::library_spectra:
      return common + peaks_cl + library_fft_cl;
    case ProgramKind::gaussians:
      return common + series_cl + gaussians_cl;
    case ProgramKind::triplets:
      return common + series_cl + highs_cl + triplets_cl;
    default:
      return common + series_cl + highs_cl + fold_layout_cl + fold_first_cl + fold_chains_cl + pulses_cl;
  }
}

}  // namespace mb
