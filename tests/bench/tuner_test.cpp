#include "bench/tuner.hpp"

#include <gtest/gtest.h>

#include "tests/bench/simulated_card.hpp"

namespace mb {
namespace {

using test::everywhere;
using test::SimulatedCard;

/// How many of 100 differently seeded tunings end with this line. None may overrun its budget.
int times_found(const std::string& line, const std::function<void(SimulatedCard&)>& set_up,
                const TuningRequest& request = {}) {
  int count = 0;
  for (unsigned seed = 0; seed < 100; ++seed) {
    SimulatedCard card(seed);
    set_up(card);
    count += tune(card, request).best.text() == line ? 1 : 0;
    EXPECT_LE(card.clock, request.budget_seconds + 1e-9);
  }
  return count;
}

TEST(Tuner, IsNotFooledByNoise) {
  EXPECT_GE(times_found("", [](SimulatedCard&) {}), 96);
  EXPECT_GE(times_found("", [](SimulatedCard& card) { card.noise = 0.15; }), 96);
  EXPECT_GE(times_found("", [](SimulatedCard& card) { card.warming = 0.003; }), 96);
}

TEST(Tuner, FindsAGainInOneClass) {
  EXPECT_GE(times_found("-pref_wg_size 256",
                        [](SimulatedCard& card) {
                          card.factors["-pref_wg_size 256"] = {1, 1, 1, 0.8};
                        }),
            80);
}

TEST(Tuner, FindsASmallGainInAllClasses) {
  EXPECT_GE(times_found("-sbs 128", [](SimulatedCard& card) { card.factors["-sbs 128"] = everywhere(0.9); }), 60);
}

TEST(Tuner, CombinesGains) {
  const auto set_up = [](SimulatedCard& card) {
    card.factors["-sbs 128"] = everywhere(0.8);
    card.factors["-pref_wg_num_per_cu 8"] = {0.7, 1, 1, 0.7};
  };
  EXPECT_GE(times_found("-pref_wg_num_per_cu 8 -sbs 128", set_up), 75);
}

TEST(Tuner, RefusesAGainThatSlowsAnotherClass) {
  EXPECT_GE(times_found("", [](SimulatedCard& card) { card.factors["-pref_wg_size 256"] = {1, 1.15, 1, 0.5}; }), 96);
}

TEST(Tuner, RefusesWhatIsWrongInAnyClassOrFailsOrIsNotTaken) {
  const auto set_up = [](SimulatedCard& card) {
    for (const char* text : {"-sbs 768", "-sbs 128", "-pref_wg_size 256"}) card.factors[text] = everywhere(0.5);
    card.refused = {"-sbs 768"};
    card.wrong_on["-sbs 128"] = 2;
    card.crashes = {"-pref_wg_size 256"};
    card.hangs = {"-pref_wg_num_per_cu 8"};
    card.factors["-precision mixed"] = everywhere(0.7);
    card.noise = card.hiccups = 0;
  };
  EXPECT_EQ(times_found("-precision mixed", set_up), 100);
}

TEST(Tuner, RecoversFromABadStart) {
  const auto set_up = [](SimulatedCard& card) {
    card.factors = {{"-sbs 16", everywhere(4)}, {"-no_sog", everywhere(10)}, {"-sbs 128", everywhere(0.75)}};
  };
  EXPECT_GE(times_found("-sbs 128", set_up, {.starts = {Line("-sbs 16 -no_sog")}}), 80);
}

TEST(Tuner, KeepsTheGoodPartOfAStart) {
  const auto set_up = [](SimulatedCard& card) {
    card.factors = {{"-sbs 300", everywhere(0.5)}, {"-no_sog", everywhere(1.4)}};
  };
  EXPECT_GE(times_found("-sbs 300", set_up, {.starts = {Line("-sbs 300 -no_sog")}}), 80);
}

TEST(Tuner, FitsItsBudgetOnASlowCard) {
  const auto set_up = [](SimulatedCard& card) {
    card.start_up = 0.6;
    card.search = 600;
    card.compile = 10;
    card.factors["-sbs 128"] = everywhere(0.7);
  };
  EXPECT_GE(times_found("-sbs 128", set_up), 80);
}

TEST(Tuner, LeavesLagAndKeptSwitchesAlone) {
  const auto set_up = [](SimulatedCard& card) {
    card.factors["-tt 60"] = everywhere(0.5);
    card.noise = card.hiccups = 0;
  };
  EXPECT_EQ(times_found("", set_up), 100);
  EXPECT_EQ(times_found("-tt 60", set_up, {.headless = true}), 100);
  EXPECT_EQ(times_found("-low_perf", set_up, {.kept = Line("-low_perf"), .headless = true}), 100);
}

TEST(Tuner, HoldsNoSlowCompilerAgainstAStart) {
  SimulatedCard card(1);
  card.run({}, 0, INFINITY);  // the defaults' kernels are cached
  card.compile = 100;
  EXPECT_TRUE(tune(card, {.starts = {Line("-portable")}}).refuted.empty());
}

TEST(Tuner, SaysWhenTheBudgetIsTooShort) {
  SimulatedCard card(1);
  EXPECT_THROW(tune(card, {.budget_seconds = 2}), OutOfTime);
  EXPECT_LE(card.clock, 2);
  EXPECT_THROW(tune(card, {.budget_seconds = 12}), OutOfTime);
}

}  // namespace
}  // namespace mb
