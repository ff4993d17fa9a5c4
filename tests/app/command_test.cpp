// multibeam as a command and in a slot, on the CPU engine.
#include <gmock/gmock.h>

#include <csignal>

#include "formats/files.hpp"
#include "formats/result.hpp"
#include "tests/app/harness.hpp"

namespace mb::test {
namespace {

namespace fs = std::filesystem;
using testing::AllOf;
using testing::ContainsRegex;
using testing::ElementsAre;
using testing::HasSubstr;
using testing::Not;

class Multibeam : public testing::Test {
 protected:
  Outcome run(std::string_view line) const { return run_process(multibeam(folder.path(), line, only_pocl())); }

  std::string add(const fs::path& name, const Recipe& recipe = tiny_recipe()) const {
    std::string text = make_workunit(recipe);
    fs::create_directories((folder / name).parent_path());
    replace_file(folder / name, text);
    return text;
  }

  /// Stops a run as soon as it has a checkpoint.
  Outcome interrupt(const std::string& line, const fs::path& checkpoint, int signal) const {
    Process process(multibeam(folder.path(), "-cpu -nthreads 1 -checkpoint_period 0 " + line));
    EXPECT_TRUE(eventually([&] { return fs::exists(folder / checkpoint) || process.ends_within(0); }));
    process.send(signal);
    return process.wait();
  }

  ScratchFolder folder;
};

TEST_F(Multibeam, AnswersQuestionsWithoutLeavingFiles) {
  EXPECT_THAT(run("--help").out, AllOf(HasSubstr("Usage: multibeam"), HasSubstr("-tune 1 X Y Z")));
  EXPECT_THAT(run("-version").out, ContainsRegex("^Multibeam [0-9]+\\.[0-9]+"));
  const Outcome nothing = run("");
  EXPECT_EQ(nothing.status, 1);
  EXPECT_THAT(lines_of(nothing.err), ElementsAre(HasSubstr("work_unit.sah does not exist")));
  EXPECT_TRUE(fs::is_empty(folder.path()));
}

TEST_F(Multibeam, WithoutAGpuSearchesOnTheCpuAndListsTheSignals) {
  add("in/a.wu");
  const Outcome outcome = run("in/a.wu -profile");
  ASSERT_TRUE(outcome.succeeded()) << outcome.err;
  const std::vector<Signal> logged = read_result(folder / "a.result.sah").findings.logged;
  EXPECT_EQ(lines_of(outcome.out).size(), logged.size() + 3);
  for (const Kind kind : all_kinds) {
    const auto count = std::ranges::count(logged, kind, &Signal::kind);
    EXPECT_GT(count, 0) << name_of(kind);
    const std::string tail(name_of(kind).substr(1));
    EXPECT_THAT(outcome.err, ContainsRegex("\n." + tail + " count: +" + std::to_string(count) + "\n"));
    EXPECT_THAT(lines_of(outcome.err), testing::Contains(ContainsRegex("^." + tail + ": peak=")).Times(count));
    EXPECT_THAT(outcome.err, HasSubstr("Best " + std::string(name_of(kind)) + ": peak="));
  }
  EXPECT_THAT(outcome.err, AllOf(HasSubstr("Device: the CPU"), HasSubstr("WU true angle range is :  0.420000\n"),
                                 HasSubstr("fft_len=4k\n"), HasSubstr(" ms  smoothing"), Not(HasSubstr("overflow"))));
  EXPECT_EQ(run("in/a.wu -v 0").err, "");
}

TEST_F(Multibeam, ABadWorkunitGetsOneLineAndNoResult) {
  const std::string good = make_workunit(tiny_recipe());
  replace_file(folder / "cut.wu", good.substr(0, good.size() / 2));
  replace_file(folder / "empty.wu", "");
  replace_file(folder / "page.wu", "<html><body>404</body></html>");
  fs::create_directory(folder / "folder.wu");
  for (const std::string name : {"missing", "cut", "empty", "page", "folder"}) {
    const Outcome outcome = run(name + ".wu");
    EXPECT_EQ(outcome.status, 1);
    EXPECT_THAT(lines_of(outcome.err), ElementsAre(testing::StartsWith("multibeam: " + name + ".wu: ")));
    EXPECT_FALSE(fs::exists(folder / (name + ".result.sah")));
  }
  fs::rename(folder / "cut.wu", folder / "work_unit.sah");
  const Outcome in_slot = run("");
  EXPECT_EQ(in_slot.status, 1);
  EXPECT_THAT(lines_of(in_slot.err), ElementsAre(HasSubstr("work_unit.sah: ")));
  EXPECT_THAT(contents(folder / "stderr.txt"), HasSubstr(in_slot.err));
  EXPECT_FALSE(fs::exists(folder / "result.sah"));
}

TEST_F(Multibeam, ABatchGoesOnAfterABadFileAndOverwritesNoResultOfItsOwn) {
  const std::string first = add("x/a.wu");
  add("y/a.wu", tiny_recipe(2));
  const std::string last = add("16dc18ab.471.vlar", tiny_recipe(3));
  const Outcome outcome = run("x missing.wu y/a.wu 16dc18ab.471.vlar -o new/results");
  EXPECT_EQ(outcome.status, 1);
  EXPECT_THAT(outcome.err, AllOf(HasSubstr("missing.wu: "), HasSubstr("would overwrite that of x/a.wu")));
  EXPECT_EQ(contents(folder / "new/results/a.result.sah"), expected_result(first));
  EXPECT_EQ(contents(folder / "new/results/16dc18ab.471.vlar.result.sah"), expected_result(last));
  EXPECT_EQ(run("x/a.wu -o x/../x/a.wu").status, 1);
  EXPECT_EQ(contents(folder / "x/a.wu"), first);
}

TEST_F(Multibeam, CtrlCLeavesACheckpointForEachWorkunit) {
  const std::string workunit = add("a.wu", lengthy_recipe());
  add("b.wu", lengthy_recipe(2));
  EXPECT_EQ(interrupt("a.wu", "a.state.sah", SIGINT).signal, SIGINT);
  EXPECT_EQ(interrupt("b.wu", "b.state.sah", SIGTERM).signal, SIGTERM);
  EXPECT_FALSE(fs::exists(folder / "a.result.sah"));
  EXPECT_THAT(run("a.wu").err, ContainsRegex("Restarted at [0-9]+\\.[0-9][0-9] percent\\."));
  EXPECT_EQ(contents(folder / "a.result.sah"), expected_result(workunit));
  EXPECT_FALSE(fs::exists(folder / "a.state.sah"));
  EXPECT_TRUE(fs::exists(folder / "b.state.sah"));
}

TEST_F(Multibeam, AStoppedBatchSearchesNoFinishedWorkunitAgain) {
  const std::string first = add("in/a.wu");
  const std::string overflowing = add("in/b.wu", overflow_recipe());
  add("in/c.wu", lengthy_recipe());
  const auto resumed_at_the_end = [](const Outcome& outcome) {
    return std::ranges::count(lines_of(outcome.err), "Restarted at 100.00 percent.");
  };
  for (const int signal : {SIGINT, SIGKILL}) {
    ASSERT_EQ(interrupt("in -o out", "out/c.state.sah", signal).signal, signal);
    EXPECT_EQ(resumed_at_the_end(run("in -o out")), 2);
    EXPECT_EQ(contents(folder / "out/a.result.sah"), expected_result(first));
    EXPECT_EQ(contents(folder / "out/b.result.sah"), expected_result(overflowing));
    EXPECT_EQ(std::distance(fs::directory_iterator(folder / "out"), {}), 3);
  }
  EXPECT_EQ(resumed_at_the_end(run("in/a.wu in/a.wu missing.wu -o out")), 0);
  EXPECT_FALSE(fs::exists(folder / "out/a.state.sah"));
}

TEST_F(Multibeam, ABatchThatCannotWriteAResultKeepsAllOfItsWork) {
  add("a.wu");
  add("b.wu", tiny_recipe(2));
  fs::create_symlink("/dev/full", folder / "b.result.sah");
  EXPECT_EQ(run("a.wu b.wu").status, 2);
  fs::remove(folder / "b.result.sah");
  EXPECT_THAT(lines_of(run("a.wu b.wu").err), testing::Contains("Restarted at 100.00 percent.").Times(2));
}

TEST_F(Multibeam, ADamagedOrForeignCheckpointIsSetAside) {
  add("work_unit.sah", lengthy_recipe());
  interrupt("", "state.sah", SIGINT);
  const std::string foreign = contents(folder / "state.sah");
  const std::string expected = expected_result(add("work_unit.sah", tiny_recipe(2)));
  for (const std::string& state : {foreign, foreign.substr(0, foreign.size() / 2), std::string("<ncfft>7</ncfft>")}) {
    replace_file(folder / "state.sah", state);
    fs::remove(folder / "stderr.txt");
    ASSERT_TRUE(run("").succeeded());
    EXPECT_THAT(contents(folder / "stderr.txt"), AllOf(HasSubstr("set aside"), Not(HasSubstr("Restarted"))));
    EXPECT_EQ(contents(folder / "state.sah.unused"), state);
    EXPECT_EQ(contents(folder / "result.sah"), expected);
  }
}

TEST_F(Multibeam, AResultThatFindsNoRoomStaysInTheCheckpoint) {
  const std::string workunit = add("a.wu");
  const Outcome full = run("a.wu -o /dev/full");
  EXPECT_EQ(full.status, 2);
  EXPECT_THAT(full.err, HasSubstr("cannot write /dev/full: No space left on device"));
  EXPECT_THAT(run("a.wu").err, HasSubstr("Restarted at 100.00 percent."));
  EXPECT_EQ(contents(folder / "a.result.sah"), expected_result(workunit));
  EXPECT_THAT(lines_of(run("a.wu -o a.wu/results/").err), ElementsAre(HasSubstr("cannot make the folder")));
}

TEST_F(Multibeam, AnUnwritableCheckpointIsNotedOnceAndCostsNoResult) {
  const std::string workunit = add("a.wu", lengthy_recipe());
  fs::create_directory(folder / "a.state.sah");
  const Outcome outcome = run("a.wu -nthreads 1 -checkpoint_period 0");
  EXPECT_TRUE(outcome.succeeded());
  EXPECT_THAT(lines_of(outcome.err), testing::Contains(HasSubstr("No checkpoint: cannot write a.state.sah")).Times(1));
  EXPECT_EQ(contents(folder / "a.result.sah"), expected_result(workunit));
}

TEST_F(Multibeam, TextFromAWorkunitStaysText) {
  Recipe recipe = tiny_recipe();
  recipe.name = "a\x1B[2J\nSpike count: 9 result_overflow ]]></stderr_txt> {} %s";
  add("\x1B[2J.wu", recipe);
  const Outcome outcome = run("\x1B[2J.wu");
  ASSERT_TRUE(outcome.succeeded()) << outcome.err;
  EXPECT_THAT(outcome.err, HasSubstr("{} %s"));
  for (const char* markup : {"\x1B", "\nSpike count: 9 ", "result_overflow", "]]>", "</"}) {
    EXPECT_THAT(outcome.err + outcome.out, Not(HasSubstr(markup)));
  }
}

TEST_F(Multibeam, InASlotItFollowsSoftLinksAndKeepsStdoutSilent) {
  const std::string workunit = add("project/wu", overflow_recipe());
  replace_file(folder / "project/switches", "-nthreads 3 -v 0");
  for (const auto& [name, target] :
       {std::pair{"work_unit.sah", "wu"}, {"result.sah", "out"}, {"mb_cmdline.txt", "switches"}}) {
    replace_file(folder / name, "<soft_link>project/" + std::string(target) + "</soft_link>\n");
  }
  const Outcome outcome = run("");
  EXPECT_TRUE(outcome.succeeded());
  EXPECT_EQ(outcome.out + outcome.err, "");
  EXPECT_EQ(contents(folder / "project/out"), expected_result(workunit));
  EXPECT_THAT(contents(folder / "stderr.txt"), AllOf(HasSubstr("-9 result_overflow"), Not(HasSubstr("Device"))));
}

TEST_F(Multibeam, TheVitalLinesFitInWhatBoincKeeps) {
  Recipe recipe = tiny_recipe();
  recipe.parameters.spike_thresh = 5;
  add("work_unit.sah", recipe);
  ASSERT_TRUE(run("-v 8").succeeded());
  ASSERT_GT(read_result(folder / "result.sah").findings.logged.size(), 900);
  const std::string log = contents(folder / "stderr.txt");
  EXPECT_LT(log.size(), 63 << 10);
  EXPECT_THAT(log, AllOf(HasSubstr("WU true angle range"), HasSubstr("left out"), HasSubstr("Gaussian count:")));
}

TEST_F(Multibeam, BenchMtGetsACpuJobThatOutlastsHalfASecond) {
  const PretendGpus gpus;
  const std::string workunit = add("work_unit.sah", overflow_recipe());
  replace_file(folder / "init_data.xml", "<app_init_data>\n<app_name>setiathome_v8</app_name>\n<project_dir>" +
                                             folder.path().string() + "</project_dir>\n</app_init_data>\n");
  const Outcome outcome = run_process(multibeam(folder.path(), "--nographics", gpus.environment()));
  EXPECT_TRUE(outcome.succeeded());
  EXPECT_GT(outcome.wall_seconds, 0.5);
  EXPECT_EQ(outcome.out + outcome.err, "");
  EXPECT_THAT(contents(folder / "stderr.txt"), HasSubstr("Device: the CPU, 1 thread\n"));
  EXPECT_EQ(contents(folder / "result.sah"), expected_result(workunit));
  EXPECT_FALSE(fs::exists(folder / "state.sah"));
  EXPECT_FALSE(fs::exists(folder / "boinc_finish_called"));  // that call sleeps for 2 s
}

}  // namespace
}  // namespace mb::test
