#include "bench/process.hpp"

#include <gtest/gtest.h>

#include <csignal>
#include <fstream>
#include <thread>

#include "tests/support/folders.hpp"

namespace mb {
namespace {

TEST(Process, ReturnsOutputAndStatus) {
  const test::ScratchFolder folder;
  std::ofstream(folder / "here") << "input";
  const Outcome outcome =
      run_process({.arguments = {"sh", "-c", "cat - here; echo \"$1 $WORD\" >&2; exit 3", "-", "$x;"},
                   .folder = folder.path(),
                   .environment = {{"WORD", "two words"}},
                   .input = folder / "here"});
  EXPECT_EQ(outcome.out, "inputinput");
  EXPECT_EQ(outcome.err, "$x; two words\n");
  EXPECT_EQ(outcome.ending(), "exit status 3");
}

TEST(Process, NamesAProgramThatCannotStart) {
  try {
    run_process({.arguments = {"/no/such/program"}});
    FAIL();
  } catch (const std::system_error& error) {
    EXPECT_STREQ(error.what(), "cannot run /no/such/program: No such file or directory");
  }
}

TEST(Process, TellsSleepFromWork) {
  const Outcome asleep = run_process({.arguments = {"sleep", "0.3"}});
  EXPECT_GE(asleep.wall_seconds, 0.3);
  const Outcome busy = run_process({.arguments = {"sh", "-c", "i=0; while [ $i -lt 100000 ]; do i=$((i+1)); done"}});
  EXPECT_GT(busy.cpu_seconds, asleep.cpu_seconds);
}

TEST(Process, PassesOnSignals) {
  Process process({.arguments = {"sleep", "100"}});
  EXPECT_FALSE(process.ends_within(0.01));
  process.send(SIGTERM);
  const Outcome outcome = process.wait();
  EXPECT_EQ(outcome.signal, SIGTERM);
  EXPECT_FALSE(outcome.succeeded() || outcome.timed_out);
}

TEST(Process, TimeoutEndsGrandchildrenToo) {
  const test::ScratchFolder folder;
  const Outcome outcome = run_process({.arguments = {"sh", "-c", "(while sleep 0.02; do : >alive; done) & wait"},
                                       .folder = folder.path(),
                                       .timeout_seconds = 0.2});
  EXPECT_TRUE(outcome.timed_out);
  std::this_thread::sleep_for(std::chrono::milliseconds(100));
  std::filesystem::remove(folder / "alive");
  std::this_thread::sleep_for(std::chrono::milliseconds(200));
  EXPECT_FALSE(std::filesystem::exists(folder / "alive"));
}

}  // namespace
}  // namespace mb
