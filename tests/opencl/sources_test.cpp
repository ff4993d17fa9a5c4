#include "opencl/sources.hpp"

#include <gmock/gmock.h>

#include <regex>

#include "opencl/programs.hpp"
#include "tests/opencl/device.hpp"

namespace mb {
namespace {

TEST(Sources, EveryUnrollingHintCanBeSwitchedOff) {
  using enum ProgramKind;
  for (const ProgramKind kind : {audit, fused_spectra, library_spectra, gaussians, triplets, pulses}) {
    const std::string rest = std::regex_replace(source_of(kind), std::regex(R"re(//.*|HINT\("[^"]*"\))re"), "");
    EXPECT_THAT(rest, testing::AllOf(testing::HasSubstr("KERNEL("), testing::Not(testing::HasSubstr("unroll"))));
    EXPECT_THAT(source_of(kind), testing::HasSubstr("HINT(\"clang loop unroll"));
  }
}

TEST(Sources, OnlyRusticlIsSparedTheUnrollingHints) {
  const auto options_for = [](const char* platform) {
    DeviceInfo device = test::test_device();
    device.platform = platform;
    const cl::Device handle(device.id);
    Programs programs(cl::Context(handle), device, {}, [](int, const std::string&) {});
    const PendingProgram audit = programs.request({ProgramKind::audit, Precision::full});
    return audit.built.get().getBuildInfo<CL_PROGRAM_BUILD_OPTIONS>(handle);
  };
  EXPECT_THAT(options_for("rusticl"), testing::HasSubstr("-DLOOP_HINTS=0"));
  EXPECT_THAT(options_for("NVIDIA CUDA"), testing::HasSubstr("-DLOOP_HINTS=1"));
}

}  // namespace
}  // namespace mb
