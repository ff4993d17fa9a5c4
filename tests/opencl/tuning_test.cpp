// Each setting's effect, as the OpenCL driver sees it.

#include <gmock/gmock.h>

#include <algorithm>
#include <fstream>
#include <mutex>

#include "opencl/api.hpp"
#include "synthesis/recipe.hpp"
#include "system/stopwatch.hpp"
#include "tests/opencl/device.hpp"
#include "tests/search/engines.hpp"
#include "tests/support/folders.hpp"

namespace mb::test {
namespace {

struct Launch {  // NOLINT(bugprone-exception-escape): moving a cl::Event releases the old one, which may throw
  std::string kernel;
  std::size_t groups;
  std::size_t group_size;
  cl::Event event;

  double ms() const {
    return 1e-6 *
           (event.getProfilingInfo<CL_PROFILING_COMMAND_END>() - event.getProfilingInfo<CL_PROFILING_COMMAND_START>());
  }
};

struct Calls {
  std::vector<Launch> launches;
  std::size_t largest_buffer = 0;
  int compilations = 0;
  int reads = 0;
  int polls = 0;
  std::vector<std::string> notes;
  Findings findings;

  std::vector<Launch> of(const std::string& kernel) const {
    std::vector<Launch> chosen;
    std::ranges::copy_if(launches, std::back_inserter(chosen),
                         [&](const Launch& launch) { return launch.kernel == kernel; });
    return chosen;
  }
  double sum(const std::string& kernel, const std::function<double(const Launch&)>& value) const {
    double total = 0;
    for (const Launch& launch : kernel.empty() ? launches : of(kernel)) total += value(launch);
    return total;
  }
};

// The wrappers of C functions have nowhere else to write.
std::mutex calls_mutex;
Calls calls;

void record(const std::function<void()>& change) {
  const std::lock_guard lock(calls_mutex);
  change();
}

}  // namespace
}  // namespace mb::test

using mb::test::calls;
using mb::test::record;

extern "C" {
decltype(clEnqueueNDRangeKernel) __real_clEnqueueNDRangeKernel;
decltype(clCreateBuffer) __real_clCreateBuffer;
decltype(clCreateProgramWithSource) __real_clCreateProgramWithSource;
decltype(clEnqueueReadBuffer) __real_clEnqueueReadBuffer;
decltype(clGetEventInfo) __real_clGetEventInfo;

cl_int __wrap_clGetEventInfo(cl_event event, cl_event_info name, size_t bytes, void* to, size_t* written) {
  record([] { ++calls.polls; });
  return __real_clGetEventInfo(event, name, bytes, to, written);
}

cl_int __wrap_clEnqueueNDRangeKernel(cl_command_queue queue, cl_kernel kernel, cl_uint dimensions, const size_t* offset,
                                     const size_t* items, const size_t* group, cl_uint waits, const cl_event* wait_for,
                                     cl_event* event) {
  const cl_int status =
      __real_clEnqueueNDRangeKernel(queue, kernel, dimensions, offset, items, group, waits, wait_for, event);
  const std::string name = cl::Kernel(kernel, true).getInfo<CL_KERNEL_FUNCTION_NAME>();
  record([&] {
    calls.launches.push_back({name, *items / *group, *group, event != nullptr ? cl::Event(*event, true) : cl::Event()});
  });
  return status;
}

cl_mem __wrap_clCreateBuffer(cl_context context, cl_mem_flags flags, size_t bytes, void* from, cl_int* status) {
  record([&] { calls.largest_buffer = std::max(calls.largest_buffer, bytes); });
  return __real_clCreateBuffer(context, flags, bytes, from, status);
}

cl_program __wrap_clCreateProgramWithSource(cl_context context, cl_uint count, const char** texts, const size_t* sizes,
                                            cl_int* status) {
  record([] { ++calls.compilations; });
  return __real_clCreateProgramWithSource(context, count, texts, sizes, status);
}

cl_int __wrap_clEnqueueReadBuffer(cl_command_queue queue, cl_mem buffer, cl_bool blocking, size_t offset, size_t bytes,
                                  void* to, cl_uint waits, const cl_event* wait_for, cl_event* event) {
  record([] { ++calls.reads; });
  return __real_clEnqueueReadBuffer(queue, buffer, blocking, offset, bytes, to, waits, wait_for, event);
}
}

namespace mb::test {
namespace {

using testing::Contains;
using testing::Each;
using testing::Field;
using testing::HasSubstr;

/// Two FFT lengths, with every search but autocorrelations.
Subject small_subject(double angle_range = drifting_angle_range, double chirp_limit = 100) {
  Recipe recipe{.parameters = standard_parameters(1 << 17, angle_range)};
  recipe.parameters.analysis_fft_lengths = 32 + 512;
  recipe.parameters.chirps = {{chirp_limit, 32 + 512}};
  return prepare(recipe.parameters, synthesise(recipe));
}

Calls calls_with(const std::function<void(Tuning&)>& change, const Subject& subject = small_subject()) {
  Tuning tuning = test_tuning();
  tuning.time_every_launch = true;
  change(tuning);
  record([] { calls = {}; });
  const auto engine = opencl_engine(tuning, [](int level, const std::string& line) {
    if (level <= verbosity::normal) record([&] { calls.notes.push_back(line); });
  });
  Findings findings = watch_search(subject, *engine).findings;
  calls.findings = std::move(findings);
  return std::exchange(calls, {});
}

const auto defaults = [](Tuning&) {};

TEST(Tuning, GroupSizesReachTheLaunchesAndChangeNoFinding) {
  const Calls plain = calls_with(defaults);
  const Calls tuned = calls_with(
      [](Tuning& tuning) { tuning.pulse_group_size = tuning.triplet_group_size = tuning.gaussian_group_size = 64; });
  for (const char* kernel : {"pulses", "triplets", "gaussians"}) {
    ASSERT_FALSE(tuned.of(kernel).empty()) << kernel;
    EXPECT_THAT(tuned.of(kernel), Each(Field(&Launch::group_size, 64U))) << kernel;
    EXPECT_THAT(plain.of(kernel), Each(Field(&Launch::group_size, testing::Ge(128U)))) << kernel;
  }
  EXPECT_TRUE(tuned.findings == plain.findings);
}

TEST(Tuning, SbsBoundsTheLargestBuffer) {
  EXPECT_EQ(calls_with([](Tuning& tuning) { tuning.buffer_mib = 8; }).largest_buffer, 8U << 20);
  EXPECT_EQ(calls_with([](Tuning& tuning) { tuning.buffer_mib = 32; }).largest_buffer, 32U << 20);
}

TEST(Tuning, TasksThatShareACardTakeSmallerBuffers) {
  const int crowd = static_cast<int>(test_device().memory >> 28);  // 256 MiB each
  EXPECT_LE(calls_with([&](Tuning& tuning) { tuning.instances = crowd; }).largest_buffer, 22U << 20);
  EXPECT_GT(calls_with(defaults).largest_buffer, 22U << 20);
}

TEST(Tuning, AValueBeyondTheDeviceIsReplacedWithOneLine) {
  const Calls run = calls_with([](Tuning& tuning) { tuning.buffer_mib = 1 << 20; });
  EXPECT_THAT(run.notes, Contains(HasSubstr("-sbs 1048576: the most here is")).Times(1));
}

TEST(Tuning, ALowerTargetTimeMakesSmallerLaunches) {
  const auto largest = [](double target_ms) {
    const Calls run = calls_with([&](Tuning& tuning) { tuning.target_ms = target_ms; });
    return std::ranges::max(run.of("spectra"), {}, &Launch::groups).groups;
  };
  EXPECT_LT(2 * largest(0.005), largest(1000));
}

// A batch's chirp has one work-item for each sample, however many jobs it has.
TEST(Tuning, TheTargetTimeBoundsTheBatchesOfClFft) {
  const Subject subject = small_subject();
  const auto batches = [&](double target_ms) {
    const auto change = [&](Tuning& tuning) {
      tuning.fft = FftSource::clfft;
      tuning.target_ms = target_ms;
    };
    const Calls run = calls_with(change, subject);
    return run.sum("chirp", &Launch::groups) * run.of("chirp").front().group_size / subject.samples.size();
  };
  const double jobs = subject.plan.pairs.size() / 2.0;
  EXPECT_GE(batches(0.0001), jobs);
  EXPECT_LT(batches(1000), jobs / 2);
}

TEST(Tuning, PeriodIterationsCutTheLongestPulseLaunches) {
  const auto launches = [](int pieces) {
    const auto change = [&](Tuning& tuning) {
      tuning.pulse_launches = pieces;
      tuning.target_ms = 1000;
    };
    return calls_with(change, small_subject(drifting_angle_range, 0)).of("pulses").size();
  };
  EXPECT_GE(launches(40), 40U);
  EXPECT_LT(launches(1), 20U);
}

TEST(Tuning, MoreGroupsForEachUnitSliceTheFoldsFiner) {
  const auto groups = [](int per_unit) {
    const auto change = [&](Tuning& tuning) {
      tuning.pulse_groups_per_unit = per_unit;
      tuning.target_ms = 1000;
    };
    return calls_with(change, small_subject(tracking_angle_range, 300)).sum("pulses", &Launch::groups);
  };
  EXPECT_GT(groups(4096), groups(1));
}

TEST(Tuning, NoSogReadsBackAfterEveryBatch) {
  const auto reads = [](bool signals_on_gpu) {
    const Calls run = calls_with([&](Tuning& tuning) {
      tuning.signals_on_gpu = signals_on_gpu;
      tuning.buffer_mib = 1;
    });
    return run.reads;
  };
  const int jobs = static_cast<int>(small_subject().plan.pairs.size()) / 2;
  EXPECT_GE(reads(false), jobs / 2);
  EXPECT_GT(reads(false), reads(true));
}

TEST(Tuning, TheWayOfWaitingSetsHowOftenTheDeviceIsAsked) {
  const auto polls = [](bool sleep, double quantum_ms) {
    const auto change = [&](Tuning& tuning) {
      tuning.sleep = sleep;
      tuning.sleep_quantum_ms = quantum_ms;
      tuning.target_ms = 1000;
    };
    const Calls run = calls_with(change, small_subject(tracking_angle_range, 100));
    return run.polls - static_cast<int>(run.launches.size());
  };
  const int seldom = polls(true, 50);
  EXPECT_GT(polls(true, 0.05), seldom);
  EXPECT_GT(polls(false, 50), seldom);
}

TEST(Tuning, PlainDefaultsIgnoreTheDevicesMemory) {
  Recipe recipe{.parameters = standard_parameters(1 << 20, 0)};
  recipe.parameters.analysis_fft_lengths = 512;
  recipe.parameters.chirps = {{0, 512}};
  const Subject large = prepare(recipe.parameters, synthesise(recipe));
  EXPECT_EQ(calls_with([](Tuning& tuning) { tuning.scale_to_device = false; }, large).largest_buffer, 128U << 20);
  EXPECT_EQ(calls_with(defaults, large).largest_buffer >> 20,
            std::min<std::size_t>(256, test_device().memory / 12 >> 20));
}

TEST(Tuning, TheDutyLeavesTheDeviceIdle) {
  const Calls run = calls_with([](Tuning& tuning) { tuning.duty_percent = 25; });
  const auto start = [](const Launch& launch) {
    return 1e-6 * launch.event.getProfilingInfo<CL_PROFILING_COMMAND_START>();
  };
  // The rest after the last stretch of work is never taken.
  const double busy_ms =
      run.sum("", &Launch::ms) - std::ranges::max(run.launches, {}, &Launch::ms).ms() - Tuning().target_ms;
  EXPECT_LT(busy_ms / (start(run.launches.back()) - start(run.launches.front())), 0.35);
}

TEST(ProgramCache, ANewAngleRangeCompilesNothing) {
  for (const double known : {tracking_angle_range, drifting_angle_range, fast_angle_range}) {
    calls_with(defaults, small_subject(known, 1));
  }
  for (const double unseen : {0.0, 0.07, 0.19, 0.23, 0.61, 1.1, 3.3}) {
    EXPECT_EQ(calls_with(defaults, small_subject(unseen, 1)).compilations, 0) << unseen;
  }
}

class ScratchCache : public testing::Test {
 protected:
  Calls run_with(const std::filesystem::path& folder) const {
    return calls_with([&](Tuning& tuning) { tuning.cache_folder = folder; }, subject_);
  }

  static Subject spikes_only() {
    Subject subject = small_subject(0, 0);
    subject.parameters.triplet_max = 0;
    subject.plan.pairs = {{0, 32}};
    return subject;
  }

  const ScratchFolder scratch;

 private:
  const Subject subject_ = spikes_only();
};

TEST_F(ScratchCache, ADamagedEntryIsCompiledAgain) {
  const Calls first = run_with(scratch.path());
  ASSERT_GT(first.compilations, 0);
  EXPECT_EQ(run_with(scratch.path()).compilations, 0);
  for (const auto& entry : std::filesystem::directory_iterator(scratch.path())) {
    if (entry.path().extension() == ".clbin") std::fstream(entry.path()).seekp(100).write("damage", 6);
  }
  const Calls mended = run_with(scratch.path());
  EXPECT_EQ(mended.compilations, first.compilations);
  EXPECT_TRUE(mended.findings == first.findings);
  EXPECT_EQ(run_with(scratch.path()).compilations, 0);
}

TEST_F(ScratchCache, WithoutAWritableFolderEveryRunCompiles) {
  std::ofstream(scratch / "file") << "in the way";
  const Calls blocked = run_with(scratch / "file/cache");
  EXPECT_THAT(blocked.notes, Contains(HasSubstr("cannot be written")).Times(1));
  EXPECT_GT(blocked.compilations, 0);
  EXPECT_EQ(run_with({}).compilations, blocked.compilations);
}

}  // namespace
}  // namespace mb::test
