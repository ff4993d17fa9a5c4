#include "opencl/sources.hpp"

#include <gmock/gmock.h>

#include <regex>

namespace mb {
namespace {

TEST(Sources, EveryUnrollingHintCanBeSwitchedOff) {
  using enum ProgramKind;
  for (const ProgramKind kind : {audit, fused_spectra, library_spectra, gaussians, triplets, pulses}) {
    const std::string rest = std::regex_replace(source_of(kind), std::regex(R"re(//.*|HINT\("[^"]*"\))re"), "");
    EXPECT_THAT(rest, testing::AllOf(testing::HasSubstr("KERNEL("), testing::Not(testing::HasSubstr("unroll"))));
  }
}

}  // namespace
}  // namespace mb
