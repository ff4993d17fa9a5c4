#pragma once

#include <string>

namespace mb {

enum class ProgramKind { audit, fused_spectra, library_spectra, gaussians, triplets, pulses };

/// The files of kernels/ that make up a program, joined.
std::string source_of(ProgramKind kind);

}  // namespace mb
