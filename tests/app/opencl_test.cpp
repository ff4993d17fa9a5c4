// multibeam on PoCL.
#include <gmock/gmock.h>
#include <sched.h>
#include <sys/resource.h>
#include <sys/syscall.h>
#include <unistd.h>

#include <csignal>
#include <list>

#include "formats/files.hpp"
#include "tests/app/harness.hpp"

namespace mb::test {
namespace {

namespace fs = std::filesystem;
using testing::AllOf;
using testing::Contains;
using testing::Each;
using testing::ElementsAre;
using testing::HasSubstr;
using testing::Not;

class OnPocl : public testing::Test {
 protected:
  void SetUp() override {
    compile_kernels();
    use(tiny_recipe());
  }

  void use(const Recipe& recipe) {
    const std::string workunit = make_workunit(recipe);
    replace_file(folder / "a.wu", workunit);
    expected = expected_result(workunit);
  }

  /// Its stderr.
  std::string expect_same_result(const std::string& switches) const {
    fs::remove(folder / "a.result.sah");
    const Outcome outcome = run_process(multibeam(folder.path(), "a.wu " + switches, gpus.environment()));
    EXPECT_TRUE(outcome.succeeded()) << switches << "\n" << outcome.err;
    EXPECT_TRUE(contents(folder / "a.result.sah") == expected) << switches;
    EXPECT_THAT(outcome.err, AllOf(HasSubstr("SETI8 OpenCL"), Not(HasSubstr("Device fault"))));
    return outcome.err;
  }

  ScratchFolder folder;
  PretendGpus gpus;
  std::string expected;
};

TEST_F(OnPocl, EveryPathGivesTheBytesOfTheCpuEngine) {
  Recipe tracking = tiny_recipe(2);
  tracking.parameters.true_angle_range = tracking_angle_range;
  for (const Recipe& recipe : {tiny_recipe(), tracking, overflow_recipe()}) {
    use(recipe);
    EXPECT_THAT(expect_same_result(""), AllOf(HasSubstr("signals_on_gpu"), HasSubstr("fused_fft")));
    EXPECT_THAT(expect_same_result("-no_sog"), Not(HasSubstr("signals_on_gpu")));
    EXPECT_THAT(expect_same_result("-fft clfft"), Not(HasSubstr("fused_fft")));
  }
}

TEST_F(OnPocl, TheLinesInRealUseGiveTheSameBytes) {
  for (const char* line : {
           "-sbs 128 -spike_fft_thresh 2048 -tune 1 2 1 16",
           "-sbs 192 -spike_fft_thresh 2048 -tune 1 64 1 4 -instances_per_device 2 -total_GPU_instances_num 4",
           "-v 1 -instances_per_device 1 -sbs 1024 -period_iterations_num 1 -tt 500 -no_defaults_scaling "
           "-spike_fft_thresh 4096 -tune 1 64 1 4 -oclfft_tune_gr 256 -oclfft_tune_lr 16 -oclfft_tune_wg 256 "
           "-oclfft_tune_ls 512 -oclfft_tune_bn 64 -oclfft_tune_cw 64 -hp -high_perf -no_use_sleep",
           "-sbs 2048 -period_iterations_num 1 -tt 500 -hp -high_perf -pref_wg_size 256 -pref_wg_num_per_cu 4 "
           "-tune 1 4 1 64",
           "-tune 1 128 1 4 -oclfft_tune_bn 128",
       }) {
    EXPECT_THAT(expect_same_result(line), Not(HasSubstr("unknown")));
  }
}

TEST_F(OnPocl, ABadValueGetsItsOneLineAndTheSameBytes) {
  for (const std::string bad : {"-sbs 1", "-tt 0", "-pref_wg_size 100000", "-sbs abc"}) {
    const auto complaint = AllOf(HasSubstr(bad.substr(0, bad.find(' '))), Not(testing::StartsWith("Settings from")));
    EXPECT_THAT(lines_of(expect_same_result(bad)), Contains(complaint).Times(1));
  }
}

TEST_F(OnPocl, DevicesAreListedByTheNumberThatSelectsThem) {
  EXPECT_THAT(lines_of(run_process(multibeam(folder.path(), "-list_devices", only_pocl())).out),
              ElementsAre(HasSubstr("-device"), testing::ContainsRegex("^ *0 +pthread")));
  const Outcome outcome = run_process(multibeam(folder.path(), "-device 1 a.wu", only_pocl()));
  EXPECT_EQ(outcome.status, 3);
  EXPECT_THAT(lines_of(outcome.err), ElementsAre(HasSubstr("no -device 1")));
}

TEST_F(OnPocl, NoCachingKeepsNoKernels) {
  Environment environment = gpus.environment();
  environment["XDG_CACHE_HOME"] = folder / "cache";
  ASSERT_TRUE(run_process(multibeam(folder.path(), "-device 0 a.wu -no_caching", environment)).succeeded());
  EXPECT_FALSE(fs::exists(folder / "cache/multibeam"));
  ASSERT_TRUE(run_process(multibeam(folder.path(), "-device 0 a.wu", environment)).succeeded());
  EXPECT_FALSE(fs::is_empty(folder / "cache/multibeam"));
}

class OnPretendGpus : public OnPocl {
 protected:
  /// A run that has opened its device, and whose compiler then never returns.
  std::unique_ptr<Process> start_stuck(const std::string& switches) {
    const PretendGpus& own = stuck_gpus.emplace_back();
    own.set("stuck", true);
    auto process = std::make_unique<Process>(command(switches, own));
    EXPECT_TRUE(eventually([&] { return own.is_stuck() || process->ends_within(0); }));
    return process;
  }

  Command command(const std::string& switches, const PretendGpus& pretended) const {
    Environment environment = pretended.environment();
    environment["XDG_CACHE_HOME"] = folder / "cache";
    return multibeam(folder.path(), "a.wu " + switches, environment);
  }

  std::list<PretendGpus> stuck_gpus;
};

template <class Read>
std::vector<int> for_each_thread(const Process& process, Read read) {
  std::vector<int> values;
  for (const auto& thread : fs::directory_iterator("/proc/" + std::to_string(process.id()) + "/task")) {
    values.push_back(read(std::stoi(thread.path().filename())));
  }
  EXPECT_GT(values.size(), 1);
  return values;
}

std::vector<int> cpus_of(pid_t thread) {
  cpu_set_t set;
  CPU_ZERO(&set);
  sched_getaffinity(thread, sizeof set, &set);
  std::vector<int> cpus;
  for (int cpu = 0; cpu < CPU_SETSIZE; ++cpu) {
    if (CPU_ISSET(cpu, &set)) cpus.push_back(cpu);
  }
  return cpus;
}

/// -1 for a thread that is free to move.
std::vector<int> pins_of(const Process& process) {
  return for_each_thread(process, [](pid_t thread) { return cpus_of(thread).size() == 1 ? cpus_of(thread)[0] : -1; });
}

TEST_F(OnPretendGpus, CtrlCDoesNotWaitForTheCompiler) {
  const auto process = start_stuck("");
  process->send(SIGINT);
  ASSERT_TRUE(process->ends_within(20));
  EXPECT_EQ(process->wait().signal, SIGINT);
}

TEST_F(OnPretendGpus, CpuLockGivesEachTaskACpuOfItsOwn) {
  const std::vector<int> cpus = cpus_of(0);
  if (cpus.size() < 2) GTEST_SKIP() << "This needs two CPUs.";
  const std::string line = "-cpu_lock -total_GPU_instances_num 2";
  const auto first = start_stuck(line);
  const auto second = start_stuck(line);
  EXPECT_THAT(pins_of(*first), Each(cpus[0]));
  EXPECT_THAT(pins_of(*second), Each(cpus[cpus.size() / 2]));
  EXPECT_THAT(pins_of(*start_stuck(line)), Each(-1));
  EXPECT_THAT(pins_of(*start_stuck("-cpu_lock_fixed_cpu " + std::to_string(cpus[1]))), Each(cpus[1]));
  second->send(SIGKILL);
  second->wait();
  EXPECT_THAT(pins_of(*start_stuck("-cpu_lock -total_GPU_instances_num 1")), Each(-1));
  EXPECT_THAT(pins_of(*start_stuck("-cpu_lock -no_cpu_lock")), Each(-1));
}

TEST_F(OnPretendGpus, HpRaisesEveryThreadOrSaysThatItCannot) {
  const auto process = start_stuck("-hp");
  const std::vector<int> nice =
      for_each_thread(*process, [](pid_t thread) { return getpriority(PRIO_PROCESS, thread); });
  process->send(SIGINT);
  const bool refused = process->wait().err.find("-hp has no effect") != std::string::npos;
  const int own = getpriority(PRIO_PROCESS, 0);
  EXPECT_EQ(refused, setpriority(PRIO_PROCESS, 0, own - 1) != 0);
  setpriority(PRIO_PROCESS, 0, own);
  EXPECT_THAT(nice, Each(refused ? testing::Matcher<int>(own) : testing::Lt(own)));
}

/// 0 before Linux 6.12.
int turn_us_of(pid_t thread) {
  std::array<std::uint64_t, 6> attributes{};  // a sched_attr, whose fourth word is sched_runtime
  syscall(SYS_sched_getattr, thread, attributes.data(), sizeof attributes, 0);
  return static_cast<int>(attributes[3] / 1000);
}

TEST_F(OnPretendGpus, EveryThreadOfAGpuTaskTakesShortTurns) {
  if (turn_us_of(0) == 0) GTEST_SKIP() << "This kernel lets no thread choose its turn.";
  EXPECT_THAT(for_each_thread(*start_stuck(""), turn_us_of), Each(500));
}

TEST_F(OnPretendGpus, GpuLockMakesFurtherTasksWait) {
  const std::string line = "-gpu_lock -instances_per_device 2";
  const auto first = start_stuck(line);
  const auto second = start_stuck(line);
  const auto elsewhere = start_stuck(line + " -device 1");
  gpus.set("stuck", true);
  Process third(command(line, gpus));
  EXPECT_FALSE(eventually([&] { return !gpus.contexts().empty(); }, 1.5));
  first->send(SIGKILL);
  EXPECT_TRUE(eventually([&] { return gpus.is_stuck(); }));
}

TEST_F(OnPretendGpus, BenchMtGetsTheDeviceThatItNames) {
  fs::copy(folder / "a.wu", folder / "work_unit.sah");
  fs::create_directory(folder / "workdir");
  replace_file(folder / "workdir/MultiBeam_NV_config.xml",
               "<device0><tt>5</tt></device0><device1><tt>7</tt></device1>");
  replace_file(folder / "init_data.xml", "<app_init_data>\n<app_name>setiathome_v8</app_name>\n<project_dir>" +
                                             (folder / "workdir").string() + "</project_dir>\n</app_init_data>\n");
  const Outcome outcome = run_process(multibeam(folder.path(), "-device 1", gpus.environment()));
  EXPECT_TRUE(outcome.succeeded()) << outcome.err;
  EXPECT_EQ(outcome.out, "");
  EXPECT_EQ(contents(folder / "result.sah"), expected);
  EXPECT_THAT(gpus.contexts(), ElementsAre(testing::Field(&PretendGpus::Context::opened, "1")));
  EXPECT_THAT(contents(folder / "stderr.txt"), HasSubstr("<device1> in MultiBeam_NV_config.xml: -tt 7"));
  EXPECT_FALSE(fs::is_empty(folder / "workdir/multibeam_cache"));
}

}  // namespace
}  // namespace mb::test
