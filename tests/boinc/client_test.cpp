// Under the real BOINC client.
#include <gmock/gmock.h>

#include <algorithm>
#include <set>

#include "formats/files.hpp"
#include "tests/boinc/offline_client.hpp"

namespace mb::test {
namespace {

namespace fs = std::filesystem;
using testing::AllOf;
using testing::Contains;
using testing::HasSubstr;
using testing::Not;

constexpr const char* gpu_plan = "opencl_nvidia_SoG";

class UnderClient : public testing::Test {
 protected:
  static std::vector<Recipe> four_tasks() {
    return {tiny_recipe(1), tiny_recipe(2), tiny_recipe(3), overflow_recipe()};
  }

  // The application must run on after the archive is gone.
  static void install_from_archive(const OfflineClient& client, std::string_view options) {
    const ScratchFolder archive;
    const Outcome outcome = client.install(options, unpack_archive(archive.path()));
    ASSERT_TRUE(outcome.succeeded()) << outcome.err;
  }

  static void expect_one_overflow(const OfflineClient& client) {
    EXPECT_THAT(client.report(4).stderr_text, HasSubstr("result_overflow"));
    EXPECT_THAT(client.report(1).stderr_text, AllOf(HasSubstr("Spike count:"), Not(HasSubstr("result_overflow"))));
  }

  void run_on_two_gpus(int tasks_per_gpu, const std::string& vendor, const std::string& plan_class) {
    compile_kernels();
    OfflineClient client(plan_class, four_tasks(), gpus.environment(vendor));
    install_from_archive(client, "--tasks-per-gpu " + std::to_string(tasks_per_gpu));
    replace_file(client.project() / "mb_cmdline.txt", "-device 0 -cpu");
    gpus.set("stuck", true);
    client.start();
    ASSERT_TRUE(eventually([&] { return std::ssize(gpus.contexts()) >= 2 * tasks_per_gpu; })) << client.kill();
    gpus.set("stuck", false);
    client.expect_right_results();
    expect_one_overflow(client);
    std::set<std::string> workunits;
    std::set<std::string> devices;
    for (const PretendGpus::Context& context : gpus.contexts()) {
      EXPECT_EQ(context.opened, context.assigned) << context.workunit;
      workunits.insert(context.workunit);
      devices.insert(context.opened);
    }
    EXPECT_EQ(workunits.size(), 4);
    EXPECT_EQ(devices.size(), 2);
    EXPECT_FALSE(fs::is_empty(client.project() / "multibeam_cache"));
  }

  /// One task that crawls until it is let go, and that checkpoints only when it is stopped.
  std::unique_ptr<OfflineClient> crawling_task() {
    compile_kernels();
    auto client = std::make_unique<OfflineClient>(gpu_plan, std::vector{lengthy_recipe(1, 1000)}, gpus.environment());
    client->edit("global_prefs_override.xml", ">3</disk_interval>",
                 ">3600</disk_interval><suspend_cpu_usage>0.01</suspend_cpu_usage><run_if_user_active>1"
                 "</run_if_user_active><run_gpu_if_user_active>1</run_gpu_if_user_active>");
    EXPECT_TRUE(client->install().succeeded());
    gpus.set("slow", true);
    client->start();
    return client;
  }

  static void await_progress(OfflineClient& client) {
    ASSERT_TRUE(eventually([&] { return client.running_task().has_value(); })) << client.kill();
    const fs::path log = client.slot() / "stderr.txt";
    // Before a task's first report, the client shows a guess. A new signal is proof of work.
    const auto count = [&] { return lines_of(contents(log)).size(); };
    ASSERT_TRUE(eventually([&] { return contents(log).find("Spike: ") != std::string::npos; })) << contents(log);
    const double before = client.fraction_done();
    const std::size_t lines = count();
    ASSERT_TRUE(eventually([&] { return count() > lines + 1 && client.fraction_done() != before; })) << contents(log);
  }

  PretendGpus gpus;
};

TEST_F(UnderClient, FourTasksOnTwoGpusEachTouchOnlyTheirOwn) { run_on_two_gpus(1, "NVIDIA Corporation", gpu_plan); }

TEST_F(UnderClient, TwoTasksShareEachGpu) { run_on_two_gpus(2, "Advanced Micro Devices, Inc.", "opencl_ati5_nocal"); }

TEST_F(UnderClient, CpuTasksUseTheirThreadsAndNoGpu) {
  OfflineClient client("", four_tasks(), gpus.environment());
  install_from_archive(client, "--cpu-threads 2");
  replace_file(client.project() / "mb_cmdline.txt", "-device 0 -nthreads 5 -sbs abc stray");
  client.start();
  client.expect_right_results();
  expect_one_overflow(client);
  EXPECT_THAT(client.report(1).stderr_text, HasSubstr("Device: the CPU, 2 threads"));
  EXPECT_THAT(gpus.contexts(), testing::IsEmpty());
}

TEST_F(UnderClient, TheExampleFilesWorkAndABadWorkunitFailsWithItsCause) {
  OfflineClient client("", {tiny_recipe(), tiny_recipe()}, only_pocl());
  fs::copy(build_folder() / "multibeam", client.project());
  for (const char* name : {"app_info.xml", "app_config.xml"})
    fs::copy(source_folder() / "boinc" / name, client.project());
  client.edit("projects/127.0.0.1_sah/wu2", "<nsamples>3", "<nsamples>x");
  client.start();
  ASSERT_TRUE(eventually([&] { return client.report(1).ended && client.report(2).ended; })) << client.kill();
  EXPECT_TRUE(client.report(1).succeeded);
  EXPECT_EQ(client.report(2).exit_status, 1);
  EXPECT_THAT(client.report(2).stderr_text, HasSubstr("nsamples"));
  EXPECT_THAT(client.kill(), HasSubstr("Found app_config.xml"));
}

TEST_F(UnderClient, SuspensionRestartsAndAnotherGpuChangeNoByte) {
  const auto client = crawling_task();
  std::string checkpoint;
  const auto expect_stop_at_new_checkpoint = [&](const char* cause) {
    ASSERT_TRUE(eventually([&] { return !client->running_task(); }, 50)) << cause;
    EXPECT_NE(contents(client->slot() / "state.sah"), checkpoint) << cause;
    checkpoint = contents(client->slot() / "state.sah");
  };
  await_progress(*client);
  client->command("--task http://127.0.0.1/sah/ wu1_0 suspend");
  expect_stop_at_new_checkpoint("suspension");

  fs::remove(client->slot() / "stderr.txt");
  client->command("--task http://127.0.0.1/sah/ wu1_0 resume");
  await_progress(*client);
  client->quit();
  expect_stop_at_new_checkpoint("quitting");

  fs::remove(client->slot() / "stderr.txt");
  const std::string first_gpu = gpus.contexts().back().opened;
  client->edit("cc_config.xml", "</options>", "<ignore_nvidia_dev>" + first_gpu + "</ignore_nvidia_dev></options>");
  client->start();
  await_progress(*client);
  EXPECT_NE(gpus.contexts().back().opened, first_gpu);
  client->crash();
  expect_stop_at_new_checkpoint("the client's death");

  gpus.set("slow", false);
  client->start();
  client->expect_right_results();
  EXPECT_THAT(lines_of(client->report(1).stderr_text), Contains(HasSubstr("Restarted at")).Times(2));
}

TEST_F(UnderClient, APauseInMemoryCheckpointsAndChangesNoByte) {
  const auto client = crawling_task();
  await_progress(*client);
  const std::optional<int> process = client->running_task();
  client->command("--set_run_mode auto");
  client->command("--set_gpu_mode auto");
  // These questions are the load that makes the client find the CPU busy.
  ASSERT_TRUE(eventually([&] { return client->fraction_done() > 0 && fs::exists(client->slot() / "state.sah"); }));
  gpus.set("slow", false);
  EXPECT_FALSE(eventually([&] { return client->fraction_done() > 0.9; }, 3));
  EXPECT_EQ(client->running_task(), process);
  client->command("--set_gpu_mode always");
  client->command("--set_run_mode always");
  client->expect_right_results();
  EXPECT_THAT(client->report(1).stderr_text, Not(HasSubstr("Restarted")));
}

TEST_F(UnderClient, AnAbortDoesNotWaitForTheCompiler) {
  gpus.set("stuck", true);
  const auto client = crawling_task();
  ASSERT_TRUE(eventually([&] { return gpus.is_stuck(); }));
  client->command("--task http://127.0.0.1/sah/ wu1_0 abort");
  EXPECT_TRUE(eventually([&] { return !client->running_task(); }, 40));  // the client kills after 60 s
  EXPECT_FALSE(fs::exists(client->project() / "out1"));
}

TEST_F(UnderClient, AGpuShortOfMemoryPostponesTheTaskWithANotice) {
  gpus.set("full", true);
  const auto client = crawling_task();
  ASSERT_TRUE(eventually([&] { return client->command("--get_notices").find("postponed") != std::string::npos; }))
      << client->kill();
  EXPECT_THAT(client->command("--get_notices"), HasSubstr("memory"));
  EXPECT_FALSE(client->report(1).ended);
  EXPECT_THAT(contents(client->slot() / "stderr.txt"), Not(HasSubstr("the CPU")));
}

TEST_F(UnderClient, ADiskThatTakesNothingLosesNothing) {
  compile_kernels();
  gpus.set("stuck", true);
  OfflineClient client(gpu_plan, {tiny_recipe()}, gpus.environment());
  ASSERT_TRUE(client.install().succeeded());
  client.start();
  ASSERT_TRUE(eventually([&] { return gpus.is_stuck(); }));
  fs::create_directory(client.slot() / "state.sah");
  fs::create_directory(client.project() / "out1");
  gpus.set("stuck", false);
  ASSERT_TRUE(eventually(
      [&] { return contents(client.slot() / "stderr.txt").find("Waiting for the disk") != std::string::npos; }));
  fs::remove(client.slot() / "state.sah");
  ASSERT_TRUE(eventually([&] { return client.command("--get_notices").find("cannot write") != std::string::npos; }));
  client.quit();
  fs::remove(client.project() / "out1");
  client.start();
  client.expect_right_results();
  EXPECT_THAT(client.report(1).stderr_text, HasSubstr("Restarted at 100.00 percent"));
}

TEST_F(UnderClient, FiftyKillsChangeNoByte) {
  std::vector<Recipe> recipes;
  for (int seed = 1; seed <= 4; ++seed) recipes.push_back(lengthy_recipe(seed, 5000));
  OfflineClient client("", recipes, only_pocl());
  ASSERT_TRUE(client.install().succeeded());
  const fs::path log = client.folder() / "kills";
  client.start({{"LD_PRELOAD", build_folder() / "tests/libkiller.so"}, {"KILLER_LOG", log}, {"KILLER_COUNT", "50"}});
  client.expect_right_results();
  const std::vector<std::string> kills = lines_of(contents(log));
  EXPECT_GE(kills.size(), 50);
  EXPECT_THAT(kills,
              AllOf(Contains("searching -"), Contains("half_written checkpoint"), Contains("half_written result"),
                    Contains(HasSubstr("before_rename")), Contains(HasSubstr("after_rename"))));
}

}  // namespace
}  // namespace mb::test
