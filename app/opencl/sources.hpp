#pragma once

#include <string>
#include <string_view>

namespace mb {

enum class ProgramKind { audit, fused_spectra, library_spectra, gaussians, triplets, pulses };

/// The files of kernels/ that make up a program, joined, for the OpenCL platform of that name.
std::string source_of(ProgramKind kind, std::string_view platform);

}  // namespace mb
