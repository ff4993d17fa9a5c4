#include "bench/sweep.hpp"

#include <gmock/gmock.h>

#include "bench/sweep_outputs.hpp"
#include "tests/bench/simulated_card.hpp"
#include "tests/support/browser.hpp"

namespace mb {
namespace {

using test::everywhere;
using test::SimulatedCard;
using testing::ElementsAre;
using testing::HasSubstr;

SweepPlan plan_of(std::initializer_list<std::string_view> texts, bool grid = true, std::string_view base = "") {
  std::vector<Factor> factors;
  for (const std::string_view text : texts) factors.push_back(parse_factor(text));
  return plan_sweep(Line(base), factors, grid);
}

std::vector<std::string> texts_of(const SweepPlan& plan) {
  std::vector<std::string> texts;
  for (const Line& line : plan.lines()) texts.push_back(line.text());
  return texts;
}

Journal swept(SimulatedCard& card, const SweepPlan& plan) {
  Journal journal;
  run_sweep(card, plan, {}, journal);
  return journal;
}

TEST(SweepPlan, IsAGridOrOneFactorAtATime) {
  EXPECT_THAT(texts_of(plan_of({"sbs=64,128", "portable"})),
              ElementsAre("", "-sbs 64", "-portable -sbs 64", "-sbs 128", "-portable -sbs 128"));
  EXPECT_THAT(texts_of(plan_of({"sbs=64,default", "tt=5"}, false, "-high_perf")),
              ElementsAre("-high_perf", "-high_perf -sbs 64", "-tt 5"));
}

TEST(SweepPlan, TakesValuesAsTheyAreTyped) {
  for (const char* text : {"tune 1=64 1 4,8 1 4", "-tune 1 64 1 4, 1 8 1 4,", "\u2013tune = 1 64 1 4 , 1 8 1 4"}) {
    EXPECT_THAT(texts_of(plan_of({text})), ElementsAre("", "-tune 1 64 1 4", "-tune 1 8 1 4")) << text;
  }
  for (const char* text : {"", "sbs", "sbs=", "sbs=abc", "sbz=64", "sbs=1"})
    EXPECT_THROW(plan_of({text}), InputError) << text;
  EXPECT_THROW(plan_of({"tt=5,10", "high_perf"}), InputError);
}

TEST(Sweep, CallsNoiseNoDifference) {
  const SweepPlan plan = plan_of({"sbs=64,128,256", "tt=5,50"});
  int quiet = 0;
  for (unsigned seed = 0; seed < 100; ++seed) {
    SimulatedCard card(seed);
    const Journal journal = swept(card, plan);
    quiet +=
        sweep_text(plan, journal, card.jobs()).starts_with("-sbs: no difference\n-tt: no difference\nNo line") ? 1 : 0;
  }
  EXPECT_GE(quiet, 95);
}

TEST(Sweep, FindsEffectsByClassAndTheShortestBestLineThatSlowsNone) {
  SimulatedCard card(1);
  card.start_up = card.hiccups = card.warming = 0;
  card.factors = {{"-sbs 256", everywhere(0.8)}, {"-pref_wg_size 64", {1, 1.5, 1, 0.3}}};
  const SweepPlan plan = plan_of({"sbs=128,256", "pref_wg_size=default,64", "tt=default,5"});
  const Journal journal = swept(card, plan);
  const auto analysis = [&](std::string_view name) {
    return SweepAnalysis(plan, journal, card.jobs(), std::string(name));
  };
  EXPECT_EQ(analysis("").best().text(), "-sbs 256");
  EXPECT_EQ(analysis(green_bank_class).best().text(), "-pref_wg_size 64 -sbs 256");
  EXPECT_THAT(analysis(green_bank_class).effect(1).slower, ElementsAre(0));
  EXPECT_THAT(analysis(drifting_class).effect(1).slower, ElementsAre(1));
  EXPECT_THAT(analysis(fast_class).effect(1).slower, ElementsAre());
  EXPECT_NEAR(std::exp(analysis("").change(Line("-sbs 256")).value().value), 0.8, 0.03);
  EXPECT_NEAR(analysis("").noise(), 0.03, 0.01);
}

TEST(Sweep, SkipsWhatIsRefusedWrongOrFailingWithoutBiasingTheRest) {
  SimulatedCard card(1);
  card.refused = {"-sbs 4096"};
  card.wrong_on["-sbs 32"] = 3;
  card.hangs = {"-sbs 16"};
  card.factors = {{"-sbs 32", everywhere(0.1)}, {"-sbs 4096", everywhere(0.1)}};
  const SweepPlan plan = plan_of({"sbs=16,32,64,4096"}, false);
  const std::string text = sweep_text(plan, swept(card, plan), card.jobs());
  EXPECT_THAT(text, HasSubstr("-sbs 16 fails on Arecibo tracking: timed out"));
  EXPECT_THAT(text, HasSubstr("-sbs 32 gives a WRONG RESULT on Green Bank"));
  EXPECT_THAT(text, HasSubstr("-sbs 4096 is not taken as given: -sbs 4096: too much"));
  EXPECT_THAT(text, HasSubstr("-sbs: no difference\nNo line is faster"));
}

TEST(Sweep, GoesOnFromAnyStopWithoutRepeatingWork) {
  const SweepPlan plan = plan_of({"sbs=64,128"});
  for (int stop = 5; stop < 48; ++stop) {
    SimulatedCard card(1);
    card.stop_after = stop;
    std::string stored;
    const SweepOptions options{.save = [&](const Journal& journal) { stored = format_journal(journal); }};
    Journal journal;
    EXPECT_THROW(run_sweep(card, plan, options, journal), Interrupted);
    EXPECT_THAT(sweep_page(plan, journal, card.jobs(), false), HasSubstr("\"complete\":false"));
    journal = parse_journal(stored);
    run_sweep(card, plan, options, journal);
    EXPECT_EQ(card.runs, 48 + 1 + 4);  // and the stopped run, and a second warm-up of the base line
    card.name = "Device 1: Another";
    EXPECT_THROW(run_sweep(card, plan, options, journal), InputError);
  }
}

TEST(Journal, ReadsTheStoredFormat) {
  const Journal journal =
      parse_journal(R"({"format": 1, "application": "a1", "device": "Device 0: X", "results": {"w": "r"},
      "lines": [{"line": "-sbs 64", "skipped": "", "seconds": {"w": [1.5, 1.25]}}]})");
  EXPECT_EQ(journal, (Journal{"a1", "Device 0: X", {{"w", "r"}}, {{"-sbs 64", {"", {{"w", {1.5, 1.25}}}}}}}));
  for (const char* text : {"", "[]", R"({"format": 2})", R"({"format": 1})"})
    EXPECT_THROW(parse_journal(text), InputError);
}

TEST(SweepPage, ShowsEffectsPairsAndTheBestLine) {
  SimulatedCard card(2);
  card.name = "Device 0: <img src=x>";
  card.noise = 0.015;
  card.hiccups = 0;
  card.warming = 0.00002;
  card.refused = {"-pref_wg_size 512"};
  card.factors = {{"-sbs 64", {1.2, 1.4, 1.3, 1.15}},
                  {"-sbs 128", {1.05, 1.15, 1.1, 1.02}},
                  {"-sbs 1024", everywhere(0.9)},
                  {"-pref_wg_size 64", {1.3, 1, 1, 1.4}},
                  {"-pref_wg_size 256", {0.9, 1.25, 1, 0.75}}};
  const SweepPlan plan = plan_of({"sbs=64,128,512,1024", "pref_wg_size=64,128,256,512", "tt=default,60"});
  const std::string page = sweep_page(plan, swept(card, plan), card.jobs(), true);
  EXPECT_EQ(test::evaluate_in_browser(page, R"([document.querySelector('.paste code').textContent,
      ...['.estimate', '.cell', 'img'].map(name => document.querySelectorAll(name).length),
      document.querySelectorAll('h4')[2].textContent, main.textContent.includes('<img src=x>')].join('|'))"),
            "-pref_wg_size 128 -sbs 1024|36|128|0|-tt over all classes: no difference|true");
}

TEST(SweepPage, DrawsBeforeAnyRunAndAfterOneRound) {
  const SweepPlan plan = plan_of({"sbs=64,128", "portable"});
  for (const int stop : {0, 40}) {
    SimulatedCard card(1);
    card.stop_after = stop;
    Journal journal;
    EXPECT_THROW(run_sweep(card, plan, {}, journal), Interrupted);
    EXPECT_THAT(test::evaluate_in_browser(sweep_page(plan, journal, card.jobs(), false), "main.textContent"),
                testing::AllOf(HasSubstr("The sweep was stopped"), HasSubstr("Keep the defaults"),
                               testing::Not(HasSubstr("NaN"))));
  }
}

}  // namespace
}  // namespace mb
