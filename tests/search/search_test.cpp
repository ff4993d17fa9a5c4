#include <gmock/gmock.h>

#include <algorithm>

#include "cpu/cpu_engine.hpp"
#include "formats/result.hpp"
#include "science/geometry.hpp"
#include "search/slicer.hpp"
#include "synthesis/recipe.hpp"
#include "tests/search/engines.hpp"
#include "tests/search/extreme_headers.hpp"

namespace mb::test {
namespace {

/// Thresholds so low that noise logs every kind, many times.
Subject dense_subject(int max_signals = 1000) {
  Recipe recipe{.parameters = standard_parameters(1 << 14, drifting_angle_range)};
  Parameters& parameters = recipe.parameters;
  limit_chirps(parameters, 300);
  parameters.spike_thresh = 11;
  parameters.autocorr_thresh = 6;
  parameters.gauss_null_chi_sq_thresh = 1.4;
  parameters.gauss_peak_power_thresh = 2;
  parameters.pulse_thresh = 7;
  parameters.triplet_thresh = 5;
  parameters.max_signals = max_signals;
  return prepare(parameters, synthesise(recipe));
}

TEST(Search, AScreenChangesNoFinding) {
  const Subject subject = dense_subject();
  const Findings expected = findings_without_a_screen(subject);
  for (const Kind kind : all_kinds)
    EXPECT_GT(std::ranges::count(expected.logged, kind, &Signal::kind), 0) << name_of(kind);
  EXPECT_FALSE(expected.overflow);
  EXPECT_TRUE(watch_search(subject, *make_cpu_engine(2)).findings == expected);
}

TEST(Search, GoesOnFromEveryStateToTheSameFindings) {
  const Subject subject = dense_subject();
  const Watched whole = watch_search(subject, *make_cpu_engine(1));
  ASSERT_GT(whole.states.size(), 2U);
  for (const SearchState& state : whole.states) {
    EXPECT_TRUE(watch_search(subject, *make_cpu_engine(1), state).findings == whole.findings) << state.pairs_done;
  }
  EXPECT_TRUE(std::ranges::is_sorted(whole.fractions));
  EXPECT_EQ(whole.fractions.front(), 0);
  EXPECT_EQ(whole.fractions.back(), 1);
}

TEST(Search, AnOverflowKeepsTheFirstSignalsInCanonicalOrder) {
  std::vector<Signal> first = findings_without_a_screen(dense_subject()).logged;
  ASSERT_GT(first.size(), 25U);
  first.resize(25);
  const auto backwards = engine_of([](const Subject& subject, Slab slab, const Bars& bars) {
    Screening screening = every_place(subject, slab, bars);
    std::ranges::reverse(screening.candidates);
    return screening;
  });
  EXPECT_TRUE(watch_search(dense_subject(25), *backwards).findings == (Findings{first, {}, true}));
}

TEST(Search, RepeatsACrowdedSlabInSmallerPieces) {
  const Subject subject = dense_subject();
  int refusals = 0;
  const auto narrow = engine_of([&](const Subject& of, Slab slab, const Bars& bars) {
    if (slab.end - slab.first <= 2) return every_place(of, slab, bars);
    ++refusals;
    return Screening{.bars = bars, .complete = false};
  });
  EXPECT_TRUE(watch_search(subject, *narrow).findings == findings_without_a_screen(subject));
  EXPECT_GT(refusals, 0);
}

TEST(Search, ASlabStartsFromTheBarsThatTheLastOneRaised) {
  const Subject subject = dense_subject();
  const std::unique_ptr<Engine> cpu = make_cpu_engine(1);
  Brake brake;
  const std::unique_ptr<Screen> screen = cpu->open(subject, Caution::none, brake);
  Bars raised{};
  int slabs = 0;
  const auto watching = engine_of([&](const Subject&, Slab slab, const Bars& bars) {
    for (const Kind kind : all_kinds) EXPECT_TRUE(slabs == 0 || bars[kind] >= raised[kind]) << name_of(kind);
    ++slabs;
    Screening screening = screen->screen(slab, bars);
    raised = screening.bars;
    return screening;
  });
  EXPECT_TRUE(watch_search(subject, *watching).findings == findings_without_a_screen(subject));
  EXPECT_GT(slabs, 2);
  EXPECT_GT(raised[Kind::spike], 0);
}

TEST(Search, MeasuresFewOfTheContenders) {
  Recipe recipe;
  limit_chirps(recipe.parameters, 5);
  const Watched watched = watch_search(prepare(recipe.parameters, synthesise(recipe)), *make_cpu_engine(1));
  EXPECT_TRUE(watched.findings.best[Kind::gaussian].has_value());
  EXPECT_LT(watched.times.measured, 100);
}

TEST(Search, StopsWhenTheBrakeSaysSo) {
  Brake brake;
  const auto stop_after_a_slab = [&](const SearchState& state, double /*fraction*/) {
    if (state.pairs_done > 0) brake.stop();
  };
  const Notes ignore = [](int, const std::string&) {};
  EXPECT_THROW(search(dense_subject(), {}, *make_cpu_engine(1), brake, stop_after_a_slab, ignore), Stopped);
}

TEST(Search, AnyHeaderThatIsAcceptedGivesAReadableResult) {
  const std::unique_ptr<Engine> engine = make_cpu_engine(1);
  const std::vector<ExtremeWorkunit> extremes = extreme_workunits(600, 8190);
  ASSERT_GT(extremes.size(), 300U);
  for (const ExtremeWorkunit& extreme : extremes) {
    const Workunit& workunit = extreme.workunit;
    const Watched watched = watch_search(prepare(workunit.parameters, workunit.samples), *engine);
    EXPECT_EQ(watched.faults, std::vector<std::string>()) << extreme.changes;
    // The reader refuses numbers that are not finite.
    EXPECT_NO_THROW(parse_result(format_result(workunit.header, watched.findings))) << extreme.changes;
  }
}

TEST(Prepare, BlamesConstantData) {
  const Parameters parameters = standard_parameters(4096, 0);
  EXPECT_THAT([&] { prepare(parameters, std::vector(4096, Sample(1, -1))); },
              testing::ThrowsMessage<InputError>(testing::HasSubstr("constant")));
}

TEST(Slicer, SlabsGrowToTheTargetTimeAndKeepOppositeRatesTogether) {
  const Parameters parameters = standard_parameters(standard_samples, tracking_angle_range);
  const Subject subject{parameters, {}, make_plan(parameters)};
  const std::vector<Pair>& pairs = subject.plan.pairs;
  Slicer slicer(subject);
  constexpr double whole_seconds = 10;
  std::vector<double> seconds;
  for (int first = 0; first < std::ssize(pairs);) {
    const Slab slab = slicer.slab_from(first, true);
    if (first == 0) {
      EXPECT_EQ(slab.end, std::ssize(fft_lengths(parameters)));
    }
    EXPECT_LE(pairs[slab.end - 1].chirp_index, 0);
    seconds.push_back(whole_seconds * (slicer.fraction_before(slab.end) - slicer.fraction_before(first)));
    slicer.took(slab, seconds.back());
    first = slab.end;
  }
  EXPECT_LT(std::ranges::max(seconds), 0.3);
  EXPECT_LT(seconds.size(), 100U);
}

}  // namespace
}  // namespace mb::test
