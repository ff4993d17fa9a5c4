// Runs every kernel in Oclgrind, a simulator that sees races and bad accesses, in the shapes of the smallest cards.

#include <gmock/gmock.h>

#include <cstdlib>

#include "bench/process.hpp"
#include "opencl/opencl_screen.hpp"
#include "tests/opencl/device.hpp"
#include "tests/search/borderline.hpp"
#include "tests/search/engines.hpp"
#include "tests/support/folders.hpp"

namespace mb::test {
namespace {

class Oclgrind : public testing::Test {
 protected:
  /// Runs this same test again inside the simulator, where it screens the subject.
  static void simulate(const Borderline& borderline, Tuning tuning = {.portable = true}) {
    if (std::getenv("OCLGRIND_DATA_RACES") == nullptr) {
      run_inside();
      return;
    }
    tuning.buffer_mib = 16;
    tuning.hang_seconds = 600;
    Gpu gpu(test_device(), tuning, [](int, const std::string&) {});
    Brake brake;
    OpenClScreen screen(gpu, borderline.subject, gpu.tuning.precision, FftSource::fused, brake);
    // High bars, as low ones would only repeat the same code many times.
    const Screening screening = screen.screen({0, 2}, {24, 17.8F, 0, 1, INFINITY});
    EXPECT_GE(std::ranges::count(screening.candidates, borderline.kind, &Candidate::kind), borderline.planted);
    EXPECT_GT(borderline.planted, 0);
  }

  const Interference& none() const { return interferences().front(); }

 private:
  static void run_inside() {
    const testing::TestInfo& test = *testing::UnitTest::GetInstance()->current_test_info();
    const Outcome outcome =
        run_process({.arguments = {"oclgrind", "--data-races", "--check-api", "--max-errors", "5", "--compute-units",
                                   "4", "--build-options", "-DATOMIC_BARS", build_folder() / "tests/opencl_tests",
                                   std::string("--gtest_filter=") + test.test_suite_name() + "." + test.name()},
                     .timeout_seconds = 1200});
    EXPECT_TRUE(outcome.succeeded()) << outcome.out;
    EXPECT_THAT(outcome.out, testing::HasSubstr("[  PASSED  ] 1 test"));
    EXPECT_EQ(outcome.err, "");
  }
};

TEST_F(Oclgrind, ShortSpectra) { simulate(borderline_spikes(32, none(), 1)); }
TEST_F(Oclgrind, SpectraOfThreeStages) { simulate(borderline_spikes(2048, none(), 1)); }
TEST_F(Oclgrind, TwoPassesAndAutocorrelations) { simulate(borderline_autocorrelations(8192, none(), 1, 2)); }
TEST_F(Oclgrind, AroundClFft) { simulate(borderline_autocorrelations(1024, none(), 1)); }
TEST_F(Oclgrind, Gaussians) { simulate(borderline_gaussians(8, 0.42, none(), 1)); }
TEST_F(Oclgrind, Triplets) { simulate(borderline_triplets(200, false, none(), 1)); }
TEST_F(Oclgrind, ShallowFolds) { simulate(borderline_triplets(100, true, none(), 1)); }
TEST_F(Oclgrind, FoldsOfOneTrip) { simulate(borderline_pulses(512, none(), 1)); }

class LongOclgrind : public Oclgrind {};

TEST_F(LongOclgrind, FoldsOfTwoTrips) { simulate(borderline_pulses(2048, none(), 1)); }
TEST_F(LongOclgrind, FoldsFromGlobalMemory) { simulate(borderline_pulses(4300, none(), 1)); }

}  // namespace
}  // namespace mb::test
