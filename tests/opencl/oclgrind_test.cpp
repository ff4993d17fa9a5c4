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
  static void simulate(const Borderline& borderline, bool races = true) {
    if (std::getenv("OCLGRIND_CHECK_API") == nullptr) {
      run_inside(races);
      return;
    }
    Tuning tuning{.portable = true, .buffer_mib = 16, .hang_seconds = 600};
    tuning.two_queues = tuning.parallel_builds = false;  // the simulator is for one thread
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
  static void run_inside(bool races) {
    const testing::TestInfo& test = *testing::UnitTest::GetInstance()->current_test_info();
    // Oclgrind 21.10 does not know the instruction that `restrict` leaves in inlined functions.
    Command command{.arguments = {"oclgrind", "--check-api", "--max-errors", "5", "--compute-units", "4",
                                  "--build-options", "-DATOMIC_BARS -Drestrict=", build_folder() / "tests/opencl_tests",
                                  std::string("--gtest_filter=") + test.test_suite_name() + "." + test.name()},
                    .timeout_seconds = 1200};
    if (races) command.environment["OCLGRIND_DATA_RACES"] = "1";
    const Outcome outcome = run_process(command);
    EXPECT_TRUE(outcome.succeeded()) << outcome.ending() << "\n" << outcome.out << outcome.err.substr(0, 2000);
    EXPECT_THAT(outcome.out, testing::HasSubstr("[  PASSED  ] 1 test"));
    // Every finding names its kernel; the compiler's count of warnings does not.
    EXPECT_EQ(outcome.err.find("Kernel"), std::string::npos) << outcome.err.substr(0, 2000);
    EXPECT_EQ(outcome.err.find("error"), std::string::npos) << outcome.err.substr(0, 2000);
  }
};

TEST_F(Oclgrind, ShortSpectra) { simulate(borderline_spikes(32, none(), 1)); }
TEST_F(Oclgrind, SpectraOfThreeStages) { simulate(borderline_spikes(2048, none(), 1)); }
TEST_F(Oclgrind, TwoPassesAndAutocorrelations) { simulate(borderline_autocorrelations(8192, none(), 1, 2)); }
// clFFT's own kernels work in place behind local fences only, which counts as a race.
TEST_F(Oclgrind, AroundClFft) { simulate(borderline_autocorrelations(1024, none(), 1), false); }
TEST_F(Oclgrind, Gaussians) { simulate(borderline_gaussians(8, 0.42, none(), 1)); }
TEST_F(Oclgrind, Triplets) { simulate(borderline_triplets(200, false, none(), 1)); }
TEST_F(Oclgrind, ShallowFolds) { simulate(borderline_triplets(100, true, none(), 1)); }
TEST_F(Oclgrind, FoldsOfOneTrip) { simulate(borderline_pulses(512, none(), 1)); }

class LongOclgrind : public Oclgrind {};

TEST_F(LongOclgrind, FoldsOfTwoTrips) { simulate(borderline_pulses(2048, none(), 1)); }
TEST_F(LongOclgrind, FoldsFromGlobalMemory) { simulate(borderline_pulses(4300, none(), 1, 8)); }

}  // namespace
}  // namespace mb::test
