#include "opencl/sources.hpp"

#include <gmock/gmock.h>

#include <regex>

namespace mb {
namespace {

using testing::HasSubstr;

std::string code_of(ProgramKind kind, std::string_view platform) {
  return std::regex_replace(source_of(kind, platform), std::regex("//.*"), "");
}

TEST(Sources, OnlyRusticlIsSparedTheUnrollingHints) {
  using enum ProgramKind;
  for (const ProgramKind kind : {audit, fused_spectra, library_spectra, gaussians, triplets, pulses}) {
    EXPECT_THAT(code_of(kind, "rusticl"), testing::AllOf(HasSubstr("KERNEL("), testing::Not(HasSubstr("unroll"))));
    EXPECT_THAT(code_of(kind, "NVIDIA CUDA"), HasSubstr("unroll"));
  }
}

}  // namespace
}  // namespace mb
