// Each defence by itself, and each rung of the ladder.
#include <gmock/gmock.h>

#include <future>
#include <thread>

#include "cpu/cpu_engine.hpp"
#include "formats/files.hpp"
#include "run/checkpointer.hpp"
#include "search/audits.hpp"
#include "search/decoy.hpp"
#include "tests/faults/rig.hpp"

namespace mb::test {
namespace {

using testing::AllOf;
using testing::ContainsRegex;
using testing::ElementsAre;
using testing::EndsWith;
using testing::HasSubstr;
using testing::Not;
using testing::ThrowsMessage;

/// The CPU's screen, with its screenings changed on their way out.
class Tampered : public Screen {
 public:
  Tampered(const Subject& subject, std::function<void(Screening&)> tamper)
      : screen_(engine_->open(subject, Caution::none, brake_)), tamper_(std::move(tamper)) {}

  Screening screen(Slab slab, const Bars& bars) override {
    Screening screening = screen_->screen(slab, bars);
    tamper_(screening);
    return screening;
  }

 private:
  Brake brake_;
  std::unique_ptr<Engine> engine_ = make_cpu_engine(1);
  std::unique_ptr<Screen> screen_;
  std::function<void(Screening&)> tamper_;
};

auto losing(Kind kind) {
  return [kind](Screening& screening) {
    std::erase_if(screening.candidates, [kind](const Candidate& candidate) { return candidate.kind == kind; });
  };
}

auto inflating(Kind kind) {
  return [kind](Screening& screening) {
    for (Candidate& candidate : screening.candidates) {
      if (candidate.kind == kind && candidate.claim) candidate.claim->value += 3 * candidate.claim->tolerance;
    }
  };
}

Subject dense_subject() { return prepare(dense_recipe().parameters, synthesise(dense_recipe())); }

TEST(Decoys, HoldEveryKindAtAnySeedAndShowItsLoss) {
  for (std::uint64_t seed = 0; seed < 12; ++seed) {
    const Decoy decoy({32 << seed % 4, 101 << seed % 3, 64, {{true, true, true, true, true}}}, seed);
    Tampered sound(decoy.subject(), [](Screening&) {});
    EXPECT_GE(decoy.judge(sound, "test").signals, 60);
    for (const Kind kind : all_kinds) {
      EXPECT_GE(std::ranges::count(decoy.answers(), kind, &Candidate::kind), 5) << name_of(kind) << seed;
      Tampered blind(decoy.subject(), losing(kind));
      EXPECT_THAT([&] { decoy.judge(blind, "test"); },
                  ThrowsMessage<DeviceFault>(AllOf(HasSubstr(std::string(name_of(kind))), EndsWith("was missed"))));
      Tampered skewed(decoy.subject(), inflating(kind));
      EXPECT_THAT([&] { decoy.judge(skewed, "test"); }, ThrowsMessage<DeviceFault>(HasSubstr("was screened as")));
    }
  }
}

TEST(Audits, TheSpotCheckFindsLostAndWrongValuesInNoise) {
  const Subject subject = dense_subject();
  const auto check = [&](const std::function<void(Screening&)>& tamper) {
    Tampered screen(subject, tamper);
    Measurer measurer(subject);
    SpotCheck spots(subject);
    spots.take_samples(screen);
    spots.compare(measurer);
  };
  EXPECT_NO_THROW(check([](Screening&) {}));
  for (const Kind kind : {Kind::spike, Kind::autocorr, Kind::pulse}) {
    EXPECT_THAT([&] { check(losing(kind)); }, ThrowsMessage<DeviceFault>(HasSubstr("spot check")));
    EXPECT_THAT([&] { check(inflating(kind)); }, ThrowsMessage<DeviceFault>(HasSubstr("claim check")));
  }
}

TEST(Audits, ImpossibleValuesAreFaults) {
  const Subject subject = dense_subject();
  const auto check = [&](Kind kind, float value) {
    check_possible(subject, {{{.kind = kind, .claim = Claim{value, 0.01F}}}});
  };
  const PerKind<float> highest{{64, 64, 64, 61, 61}};  // the first pair has length 64, and windows of 61
  for (const Kind kind : all_kinds) {
    EXPECT_NO_THROW(check(kind, highest[kind]));
    for (const float value : {highest[kind] + 1, -1.F, INFINITY, NAN}) EXPECT_THROW(check(kind, value), DeviceFault);
  }
  EXPECT_THROW(check_possible(subject, {.bars = {{0, 0, 0, NAN, 0}}}), DeviceFault);
}

TEST(Ladder, ClimbsOneRungAtATimeAndThenRefuses) {
  Rig rig(dense_recipe());
  ASSERT_EQ(rig.attempt({}).notes, "");

  const Attempt once = rig.attempt({Effect::skip, "rows", Often::once, 3});
  EXPECT_EQ(once.ending, Ending::identical);
  EXPECT_THAT(lines_of(once.notes), ElementsAre(ContainsRegex("launch check.*; repeating that work\\.$")));

  const Attempt fused = rig.attempt({Effect::blind, "lag_peaks"});
  EXPECT_EQ(fused.ending, Ending::identical);
  EXPECT_THAT(fused.notes, AllOf(HasSubstr("canary check: a planted autocorr"), EndsWith("with clFFT.\n")));

  const Attempt all = rig.attempt({Effect::blind, "triplets"});
  EXPECT_EQ(all.ending, Ending::refused);
  EXPECT_THAT(lines_of(all.notes),
              ElementsAre(EndsWith("that work."), EndsWith("at full precision."), EndsWith("with clFFT."),
                          EndsWith("giving up."), AllOf(HasSubstr(rig.engine->name()), HasSubstr("triplet"))));
}

TEST(Queues, NoneRunsAheadOfAnothersWrite) {
  for (const FftSource fft : {FftSource::fused, FftSource::clfft}) {
    Rig rig(dense_recipe(), {.fft = fft, .precision = Precision::full});
    rig.device.is_gpu = true;  // which gets two queues
    rig.restart();
    ASSERT_EQ(rig.attempt({}).notes, "");
    const Attempt attempt = rig.attempt({Effect::late, "write"});
    EXPECT_GT(attempt.injected, 0);
    EXPECT_EQ(attempt.notes, "");
    EXPECT_EQ(attempt.ending, Ending::identical);
  }
}

/// Loses its first slab's spikes unnoticed, is caught at its third screening, and from then on loses every other's.
class Forgetful : public Engine {
 public:
  std::string name() const override { return "forgetful"; }
  std::string features() const override { return {}; }
  std::unique_ptr<Screen> open(const Subject& subject, Caution /*caution*/, Brake& /*brake*/) override {
    return std::make_unique<Tampered>(subject, [this](Screening& screening) {
      if (++screenings_ == 3) throw DeviceFault("caught");
      if (screenings_ % 2 == 0) return;
      losing(Kind::spike)(screening);
      screening.bars[Kind::spike] = 0;
    });
  }

 private:
  int screenings_ = 0;
};

TEST(Ladder, ADeviceThatIsCaughtOnceDoesEverythingAgainAndTwice) {
  Recipe recipe = dense_recipe();
  recipe.parameters.spike_thresh = 9;
  recipe.parameters.max_signals = 100'000;
  const Subject subject = prepare(recipe.parameters, synthesise(recipe));
  const auto ignore = [](const auto&...) {};
  Brake brake;
  Forgetful forgetful;
  EXPECT_TRUE(search(subject, {}, forgetful, brake, ignore, ignore).findings ==
              search(subject, {}, *make_cpu_engine(1), brake, ignore, ignore).findings);
}

TEST(Ladder, WorkThatIsInDoubtLeavesTheCheckpoint) {
  const ScratchFolder folder;
  Checkpointer checkpointer([](int, const std::string&) {});
  checkpointer.begin(folder / "state", 1, 100);
  checkpointer.update({50}, 0.5);
  checkpointer.save();
  checkpointer.update({20}, 0.2);
  EXPECT_EQ(checkpointer.begin(folder / "state", 1, 100).pairs_done, 20);
  checkpointer.update({}, 0);
  EXPECT_FALSE(std::filesystem::exists(folder / "state"));
}

TEST(Ladder, ChecksTheSlabThatOverflows) {
  Recipe recipe = dense_recipe();
  recipe.parameters.max_signals = 30;
  Rig rig(recipe);
  ASSERT_TRUE(rig.expected.overflow);
  ASSERT_EQ(rig.attempt({}).ending, Ending::identical);
  EXPECT_EQ(rig.attempt({Effect::blind, "gaussians"}).ending, Ending::refused);
}

TEST(Ladder, RetriesAFailedAllocationWithSmallerBuffers) {
  Rig rig(dense_recipe());
  const Attempt attempt = rig.attempt({.effect = Effect::error, .target = "allocate", .least_bytes = 5 << 20});
  EXPECT_EQ(attempt.ending, Ending::identical);
  EXPECT_THAT(attempt.notes, AllOf(HasSubstr("with smaller buffers"), Not(HasSubstr("precision"))));
}

TEST(Ladder, BuildsAgainAfterABuildHasFailed) {
  Rig rig(dense_recipe());
  const Attempt attempt = rig.attempt({Effect::error, "build", Often::once, 1});
  EXPECT_EQ(attempt.ending, Ending::identical);
  EXPECT_THAT(lines_of(attempt.notes).back(), EndsWith("; repeating that work."));
}

/// With its programs built, so that it can be impatient.
Rig& impatient_rig(double hang_seconds) {
  static auto* const rig = new Rig(dense_recipe(), {.cache_folder = build_folder() / "test-home/faults"});
  rig->attempt({});
  rig->tuning.hang_seconds = hang_seconds;
  rig->restart();
  return *rig;  // never destroyed, as threads may be stuck in it
}

TEST(Hangs, ALaunchThatNeverEndsIsRepeated) {
  Rig& rig = impatient_rig(1);
  const Attempt attempt = rig.attempt({Effect::hang, "pulses", Often::once, 4});
  EXPECT_EQ(attempt.ending, Ending::identical);
  EXPECT_THAT(attempt.notes, HasSubstr("a launch has not ended"));
}

TEST(Hangs, AStopIsObeyedWhileALaunchHangs) {
  Rig& rig = impatient_rig(1000);
  const auto stopper = std::async(std::launch::async, [&] {
    eventually([] { return Rig::injected() > 0; });
    rig.brake->stop();
  });
  EXPECT_THROW(rig.attempt_once({Effect::hang, "pulses", Often::once, 4}), Stopped);
  rig.brake = std::make_unique<Brake>();
}

class StuckCall : public testing::TestWithParam<const char*> {};

TEST_P(StuckCall, EndsInARefusal) {
  Rig& rig = impatient_rig(0.2);
  const Attempt attempt = rig.attempt_once({Effect::hang, GetParam(), Often::once});
  EXPECT_EQ(attempt.ending, Ending::refused);
  EXPECT_THAT(attempt.notes, EndsWith(rig.engine->name() + " does not answer\n"));
  std::ignore = rig.engine.release();
  std::ignore = std::exchange(rig.brake, std::make_unique<Brake>()).release();
}

INSTANTIATE_TEST_SUITE_P(Hangs, StuckCall, testing::Values("read"));
INSTANTIATE_TEST_SUITE_P(LongHangs, StuckCall, testing::Values("write", "allocate", "flush", "build"));

/// How many the engine has run.
std::string self_tests(const Rig& rig) { return rig.engine->profile().back(); }

TEST(SelfTest, RunsOnceForEachProgramAndRemembersAFailure) {
  const ScratchFolder cache;
  Rig rig(dense_recipe(), {.cache_folder = cache.path()});
  const Fault broken{.effect = Effect::blind, .target = "rows", .build_option = "PRECISION=1"};
  const Attempt first = rig.attempt(broken);
  EXPECT_EQ(first.ending, Ending::identical);
  EXPECT_THAT(lines_of(first.notes), ElementsAre(HasSubstr("self-test: a planted spike"), EndsWith("precision.")));
  EXPECT_THAT(self_tests(rig), EndsWith(" 7"));  // three lengths at two precisions, and one of them again

  rig.restart();
  const Attempt later = rig.attempt(broken);
  EXPECT_EQ(later.ending, Ending::identical);
  EXPECT_EQ(later.injected, 0);
  EXPECT_THAT(lines_of(later.notes),
              ElementsAre(EndsWith("in an earlier run; repeating that work at full precision.")));
  EXPECT_THAT(self_tests(rig), EndsWith(" 0"));

  rig.attempt({});
  rig.engine->self_test(rig.subject, 0, *rig.brake);
  rig.restart();
  EXPECT_EQ(rig.attempt({}).notes, "");
}

TEST(SelfTest, CoversTheProgramThatIsKeptInReserve) {
  Rig rig(dense_recipe());
  const Fault broken{.effect = Effect::blind, .target = "lag_peaks", .build_option = "PRECISION=2"};
  const Attempt attempt = rig.attempt(broken);
  EXPECT_EQ(attempt.ending, Ending::identical);
  EXPECT_THAT(attempt.notes, AllOf(HasSubstr("self-test: a planted autocorr"), EndsWith("with clFFT.\n")));
  EXPECT_EQ(rig.engine->self_test(rig.subject, 0, *rig.brake).back().faults, 2);
}

TEST(SelfTest, OneSlipCondemnsNoProgram) {
  Rig rig(dense_recipe());
  EXPECT_THAT(lines_of(rig.attempt({Effect::blind, "rows", Often::once}).notes), ElementsAre(HasSubstr("self-test")));
  EXPECT_EQ(rig.attempt({}).notes, "");
}

TEST(SelfTest, TheCommandPrintsATableAndABrokenDeviceWritesNoResult) {
  const ScratchFolder folder;
  replace_file(folder / "a.wu", make_workunit(dense_recipe()));
  const auto run = [&](const char* line, const Fault& fault) {
    Environment environment = faulty_pocl(fault);
    environment["XDG_CACHE_HOME"] = folder / "cache";
    return run_process(multibeam(folder.path(), line, environment));
  };
  const Outcome sound = run("-device 0 -no_caching -selftest -stress 0.5 a.wu", {});
  EXPECT_EQ(sound.status, 0) << sound.err;
  EXPECT_THAT(sound.out, ContainsRegex("8192 +spike autocorr .* 0 +passed\n\nThe device passed"));

  const Fault fault{Effect::blind, "gaussians"};
  const Outcome broken = run("-device 0 -no_caching -selftest a.wu", fault);
  EXPECT_EQ(broken.status, 3);
  EXPECT_THAT(broken.out, AllOf(HasSubstr("FAILED: self-test: a planted gaussian"), EndsWith("The device FAILED.\n")));

  const Outcome search = run("-device 0 -no_caching a.wu", fault);
  EXPECT_EQ(search.status, 3);
  EXPECT_THAT(search.err, ContainsRegex("multibeam: .* keeps failing: self-test: a planted gaussian"));
  EXPECT_FALSE(std::filesystem::exists(folder / "a.result.sah"));
}

// The margins that decoys leave on the cards that compute in halves.
TEST(LongSelfTest, HalfArithmeticPassesWithRoomToSpare) {
  Recipe recipe{.parameters = standard_parameters(1 << 18, drifting_angle_range)};
  recipe.parameters.analysis_fft_lengths = 8 + 128 + 1024 + 32768;
  limit_chirps(recipe.parameters, 1);
  Rig rig(recipe, {.half_arithmetic = HalfArithmetic::emulation});
  for (int round = 0; round < 3; ++round) EXPECT_EQ(rig.attempt({}).notes, "");
  for (const SelfTestRow& row : rig.engine->self_test(rig.subject, 2, *rig.brake)) {
    EXPECT_EQ(row.first_fault, "");
    EXPECT_LT(row.worst_error, 0.6) << row.fft_length;
  }
}

}  // namespace
}  // namespace mb::test
