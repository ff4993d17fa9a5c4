#include <fmt/core.h>
#include <gmock/gmock.h>

#include <csignal>
#include <nlohmann/json.hpp>

#include "bench/contenders.hpp"
#include "bench/journal.hpp"
#include "bench/process.hpp"
#include "bench/workloads.hpp"
#include "config/profile.hpp"
#include "formats/files.hpp"
#include "formats/result.hpp"
#include "page/page.hpp"
#include "science/plan.hpp"
#include "synthesis/recipe.hpp"
#include "tests/support/folders.hpp"

namespace mb {
namespace {

namespace fs = std::filesystem;
using testing::ElementsAre;
using testing::HasSubstr;

/// Runs mbtool in a folder with a tiny workunit, and with shell scripts that stand in for applications.
class Commands : public testing::Test {
 protected:
  Commands() {
    Recipe recipe{.parameters = standard_parameters(1 << 13, drifting_angle_range)};
    limit_chirps(recipe.parameters, 1);
    const std::string text = make_workunit(recipe);
    replace_file(folder / "a.wu", text);
    const auto write_result = [&](const char* name, double peak) {
      const Signal spike{.peak_power = peak, .mean_power = 1, .freq = 1420e6, .fft_len = 64};
      replace_file(folder / name, format_result(parse_workunit(text).header, {.logged = {spike, spike}}));
    };
    write_result("right.sah", 30);
    write_result("near.sah", 30.03);
    write_result("wrong.sah", 40);
  }

  /// `give NAME` delivers one of the three results.
  void stand_in(const fs::path& name, std::string_view body) const {
    fs::create_directories((folder / name).parent_path());
    replace_file(folder / name, fmt::format("#!/bin/sh\ntop='{}'\ngive() {{ cp \"$top/$1.sah\" result.sah; }}\n{}\n",
                                            folder.path().string(), body));
    fs::permissions(folder / name, fs::perms::owner_all);
  }

  Command command(std::vector<std::string> arguments) const {
    arguments.insert(arguments.begin(), test::build_folder() / "mbtool");
    return {arguments, folder.path(), {{"XDG_CONFIG_HOME", folder / "config"}}};
  }
  Outcome mbtool(const std::vector<std::string>& arguments) const { return run_process(command(arguments)); }
  std::string text_of(const fs::path& name) const { return read_file(folder / name, 1 << 24); }

  test::ScratchFolder folder;
};

TEST_F(Commands, BenchJudgesEveryEntryAndSurvivesAllOfThem) {
  fs::copy(folder / "right.sah", folder / "a.result.sah");
  stand_in("=app", "give $1");
  stand_in("crash", "echo out of memory >stderr.txt; kill -SEGV $$");
  stand_in("hang", "give right; sleep 1000");
  stand_in("idle", "");
  stand_in("junk", "echo junk >result.sah");
  stand_in("once", "if [ -e ran ]; then give right; else give wrong; fi; : >ran");
  const Outcome outcome = mbtool({"bench", "-e",   "=app right", "-e", "=app near", "-e", "=app wrong", "-e",
                                  "crash", "-e",   "hang",       "-e", "idle",      "-e", "junk",       "-e",
                                  "once",  "a.wu", "--timeout",  "3",  "--json",    "-",  "--csv",      "b.csv"});
  EXPECT_EQ(outcome.status, 1) << outcome.err;
  const Json rows = Json::parse(outcome.out)["workunits"];
  std::vector<std::string> verdicts;
  for (const Json& row : rows) verdicts.push_back(row["verdict"]);
  EXPECT_THAT(verdicts, ElementsAre("strongly similar", "strongly similar", "different", "failed", "failed", "failed",
                                    "failed", "different"));
  EXPECT_EQ(rows[0]["q"], 100);
  EXPECT_NEAR(rows[1]["q"].get<double>(), 90, 0.1);
  EXPECT_EQ(rows[1]["same_bytes"], false);
  EXPECT_EQ(rows[0]["wall_seconds_by_run"].size(), 3);
  EXPECT_DOUBLE_EQ(rows[1]["ratio"], rows[1]["wall_seconds"].get<double>() / rows[0]["wall_seconds"].get<double>());
  EXPECT_THAT(outcome.err, HasSubstr("Entry 4 on a.wu: Segmentation fault (out of memory)"));
  EXPECT_THAT(outcome.err, HasSubstr("Entry 5 on a.wu: timed out"));
  EXPECT_THAT(outcome.err, HasSubstr("Entry 6 on a.wu: no result"));
  EXPECT_THAT(text_of("b.csv"), HasSubstr("\r\nOther drifting,1,\"'=app right\","));
}

TEST_F(Commands, BenchInterleavesInCleanSlots) {
  stand_in("an app", "[ -e state.sah ] && exit 9; : >state.sah; printf %s \"$1\" >>\"$top/order\"; give right");
  const Outcome outcome = mbtool({"bench", "a.wu", "-e", "'an app' A", "-e", "\"an app\" B;", "--repeats", "2"});
  EXPECT_TRUE(outcome.succeeded()) << outcome.out << outcome.err;
  EXPECT_EQ(text_of("order"), "AB;B;AAB;");
  EXPECT_THAT(outcome.out, HasSubstr("No reference result for 1 of 1"));
}

TEST_F(Commands, BenchReadsABenchMtTree) {
  stand_in("tree/APPS_CPU/cpu", "echo \"cpu $*\" >>\"$top/calls\"; give right");
  stand_in("tree/APPS_GPU/gpu", "echo \"gpu $* $(ls *.cl)\" >>\"$top/calls\"; give wrong");
  replace_file(folder / "tree/APPS_GPU/kernels.cl", "");
  fs::create_directories(folder / "tree/APPS_REF/REF_RESULTS");
  fs::copy(folder / "wrong.sah", folder / "tree/APPS_REF/REF_RESULTS/ref-result.stock_8.00.a.wu.sah");
  replace_file(folder / "tree/BenchCFG",
               "\uFEFF## remark\r\ncpu --nographics # why\r\n\r\ngpu\t\u2013sbs 192 -device 3\r\n#cpu\r\nabsent\r\n"
               "mode noBS True\r\nmode num_repetitions 1\r\n");
  const Outcome outcome =
      mbtool({"bench", "--config", "tree/BenchCFG", "--device", "1", "--warm-ups", "0", "--json", "-", "a.wu"});
  EXPECT_EQ(text_of("calls"), "cpu --nographics\ngpu -device 1 -sbs 192 kernels.cl\n");
  EXPECT_THAT(outcome.err, HasSubstr("\"absent\" is passed over"));
  const Json rows = Json::parse(outcome.out)["classes"];
  EXPECT_EQ(rows[0]["verdict"], "different");
  EXPECT_EQ(rows[1]["verdict"], "strongly similar");
}

TEST_F(Commands, BenchAndSweepRunTheRealApplication) {
  const std::string long_line = "-cpu" + std::string(300, ' ') + "-nthreads 1";
  const Outcome bench = mbtool({"bench", "a.wu", "-e", "-cpu", "-e", long_line, "--repeats", "1", "--json", "-"});
  ASSERT_TRUE(bench.succeeded()) << bench.err;
  EXPECT_EQ(Json::parse(bench.out)["classes"][1]["same_bytes"], true);

  const Outcome sweep =
      mbtool({"sweep", "a.wu", "--base", "-cpu", "--vary", "nthreads=1,2", "--vary", "sbs=64", "--one-at-a-time"});
  ASSERT_TRUE(sweep.succeeded()) << sweep.err;
  const Journal journal = parse_journal(text_of("sweep.journal"));
  EXPECT_THAT(journal.device, HasSubstr("CPU"));
  EXPECT_EQ(journal.lines.at("-cpu -nthreads 2").seconds.begin()->second.size(), 3);
  EXPECT_THAT(journal.lines.at("-cpu -sbs 64").skipped, HasSubstr("has no effect"));
}

TEST_F(Commands, SweepStopsAtCtrlCAndGoesOn) {
  stand_in("app",
           "echo >>\"$top/runs\"; [ $(wc -l <\"$top/runs\") = 6 ] && : >\"$top/waiting\" && sleep 1000; give right");
  const std::vector<std::string> arguments{"sweep", "a.wu", "--app", "app", "--vary", "sbs=64,128", "-o", "s.html"};
  Process first(command(arguments));
  while (!fs::exists(folder / "waiting")) ASSERT_FALSE(first.ends_within(0.02)) << first.wait().err;
  first.send(SIGINT);
  EXPECT_EQ(first.wait().status, 1);
  EXPECT_THAT(text_of("s.html"), HasSubstr("\"complete\":false"));

  EXPECT_TRUE(mbtool(arguments).succeeded());
  EXPECT_EQ(text_of("runs").size(), 12 + 2);
  stand_in("app", "give right");
  EXPECT_THAT(mbtool(arguments).err, HasSubstr("another build"));
}

TEST_F(Commands, TuneSavesAProfileForTheUserAndForBoinc) {
  const std::vector<DeviceInfo> devices = list_devices();
  if (devices.empty()) GTEST_SKIP() << "no OpenCL device";
  stand_in("app", R"(case "$*" in *"-sbs 768"*) give wrong; exit;; *"-sbs 128"*) sleep 0.02;; *) sleep 0.3;; esac
                     [ -e "$XDG_CONFIG_HOME/multibeam" ] || give right)");
  const fs::path project = folder / "boinc/projects/example";
  fs::create_directories(project);
  replace_file(project / "app_info.xml", "<app_info><app><name>setiathome_v8</name></app></app_info>");
  save_profile(make_profile(devices[0], "-sbs 768"), folder / "config/multibeam");

  const Outcome outcome =
      mbtool({"tune", "a.wu", "--app", "app", "--device", "0", "--boinc-dir", "boinc", "--keep", "-gpu_duty 80"});
  ASSERT_TRUE(outcome.succeeded()) << outcome.err;
  EXPECT_THAT(outcome.out, HasSubstr("-sbs 768: WRONG RESULT"));
  for (const fs::path& place : {project, folder / "config/multibeam"}) {
    const Profile profile = parse_profile(text_of(profiles_in(place).at(0)));
    EXPECT_EQ(profile, make_profile(devices[0], profile.switches));
    EXPECT_THAT(profile.switches, testing::AllOf(HasSubstr("-gpu_duty 80"), HasSubstr("-sbs 128")));
  }
}

TEST_F(Commands, TuneKeepsAProfileThatNothingSpokeAgainst) {
  const std::vector<DeviceInfo> devices = list_devices();
  if (devices.empty()) GTEST_SKIP() << "no OpenCL device";
  // The profile's line outlasts what the budget allows for compiling, and every other line fails.
  stand_in("app", R"(case "$*" in "-device 0") give right;; *-portable*) sleep 1000;; esac)");
  fs::create_directories(folder / "boinc/projects/example");
  replace_file(folder / "boinc/projects/example/app_info.xml", "setiathome_v8");
  const fs::path file = save_profile(make_profile(devices[0], "-portable"), folder / "config/multibeam");
  const Outcome outcome =
      mbtool({"tune", "a.wu", "--app", "app", "--device", "0", "--boinc-dir", "boinc", "--budget", "10"});
  EXPECT_THAT(outcome.out, HasSubstr("its switches stay")) << outcome.err;
  EXPECT_EQ(parse_profile(text_of(file)).switches, "-portable");
}

TEST_F(Commands, BadArgumentsAreNamedBeforeAnyRun) {
  const std::vector<std::pair<std::vector<std::string>, std::string>> cases{
      {{"bench", "right.sah"}, "right.sah"},
      {{"bench", "a.wu", "-e", "./absent -sbs 64"}, "./absent: no such program"},
      {{"bench", "a.wu", "--csv", "no/b.csv"}, "its folder does not exist"},
      {{"sweep", "a.wu", "--vary", "sbz=64"}, "the nearest switch is -sbs"},
      {{"tune", "--start", "-sbs abc"}, "-sbs abc: needs a whole number"},
      {{"tune", "--device", "99"}, "no device 99"}};
  for (const auto& [arguments, message] : cases) {
    const Outcome outcome = mbtool(arguments);
    EXPECT_EQ(outcome.status, 2);
    EXPECT_THAT(outcome.err, HasSubstr(message));
  }
}

TEST(Jobs, TheStandardSetHasEachClassAndScales) {
  std::vector<std::string> classes;
  const std::vector<Workload> whole = standard_jobs(1);
  const std::vector<Workload> tenth = standard_jobs(0.1);
  for (std::size_t i = 0; i < whole.size(); ++i) {
    const Workunit workunit = parse_workunit(whole[i].text);
    classes.push_back(class_of(workunit));
    const double pairs = make_plan(workunit.parameters).pairs.size();
    EXPECT_GT(pairs, 90000);
    EXPECT_NEAR(make_plan(parse_workunit(tenth[i].text).parameters).pairs.size() / pairs, 0.1, 0.005);
  }
  EXPECT_EQ(classes, classes_of(whole));
  EXPECT_EQ(classes.size(), 4);
}

TEST(Jobs, RealWorkunitsHaveTheirClassesAndReferences) {
  if (!fs::exists(test::workunits_folder())) GTEST_SKIP() << "no reference workunits";
  std::vector<std::string> paths;
  for (const char* name : {"short/PG0009.wu", "full/16dc18ab.wu", "short/PG1327.wu", "full/GJ687.wu"}) {
    paths.push_back(test::workunits_folder() / name);
  }
  const std::vector<Workload> jobs = read_jobs(paths);
  EXPECT_THAT(classes_of(jobs), ElementsAre(tracking_class, drifting_class, fast_class, green_bank_class));
  EXPECT_EQ(jobs[3].reference.filename(), "GJ687.result.sah");
}

}  // namespace
}  // namespace mb
