// Seeded faults of every kind, in every kernel. With FAULT_LOG set, each run prints a line.
#include <fmt/core.h>
#include <gtest/gtest.h>

#include <algorithm>
#include <cstdlib>
#include <map>
#include <random>

#include "system/stopwatch.hpp"
#include "tests/faults/rig.hpp"

namespace mb::test {
namespace {

using Targets = std::vector<std::string>;
using Ways = std::vector<std::pair<Effect, Often>>;

const Targets detectors{"spectra", "rows", "lag_peaks", "gaussians", "triplets", "pulses"};
const Targets fused_kernels{"add_words",   "arrange",   "spectra",   "columns",  "rows",
                            "lag_columns", "lag_peaks", "gaussians", "triplets", "pulses"};
const Targets library_kernels{"chirp", "clFFT", "turn", "square", "interleave", "cosine_peaks"};
const Targets calls{"read", "write", "allocate", "flush"};

Ways at_any_rate(const std::vector<Effect>& effects) {
  Ways ways;
  for (const Effect effect : effects) {
    for (const Often often : {Often::once, Often::now_and_then, Often::for_good}) ways.emplace_back(effect, often);
  }
  return ways;
}

const Ways plain_faults = at_any_rate({Effect::flip, Effect::zero, Effect::poison, Effect::skip, Effect::error});

struct Tally {
  int runs = 0;
  int noticed = 0;
  int refused = 0;
  int different = 0;
};

class Campaign {
 public:
  explicit Campaign(const Recipe& recipe, const Tuning& tuning = {}) : rig_(recipe, tuning) {
    const Attempt first = rig_.attempt({});
    EXPECT_EQ(first.ending, Ending::identical);
    EXPECT_EQ(first.notes, "");
    rig_.attempt({});  // now without the self-test
    for (const Targets& targets : {fused_kernels, library_kernels, calls, Targets{"quantise_windows"}}) {
      for (const std::string& target : targets) sound_calls_[target] = Rig::calls(target);
    }
  }

  ~Campaign() {
    for (const auto& [way, tally] : tallies_) {
      fmt::print("{:7}{:13}{:4} runs,{:4} noticed,{:4} refused,{:4} different\n",
                 effect_names[static_cast<int>(way.first)], often_names[static_cast<int>(way.second)], tally.runs,
                 tally.noticed, tally.refused, tally.different);
    }
  }

  /// Every `stride`th of all combinations, `rounds` times. Returns the share of runs with a different result.
  double run(const Targets& targets, const Ways& ways, int rounds, std::size_t stride = 1) {
    int runs = 0;
    int different = 0;
    for (std::size_t i = 0; i < rounds * targets.size() * ways.size(); i += stride, ++runs) {
      const auto [effect, often] = ways[i % ways.size()];
      different += run(effect, targets[i / ways.size() % targets.size()], often) == Ending::different ? 1 : 0;
    }
    return static_cast<double>(different) / runs;
  }

  Rig& rig() { return rig_; }

 private:
  Ending run(Effect effect, const std::string& target, Often often) {
    const long sound = sound_calls_.at(target);
    EXPECT_GT(sound, 0) << target;
    Fault fault{effect, target, often, static_cast<long>(random_() % (sound + 1)), static_cast<unsigned>(random_())};
    const Stopwatch watch;
    // The number of launches varies with the machine's speed.
    Attempt attempt = rig_.attempt(fault);
    while (attempt.injected == 0 && fault.after > 0) {
      fault.after /= 2;
      attempt = rig_.attempt(fault);
    }
    EXPECT_GT(attempt.injected, 0) << fault.text();

    const bool noticed = attempt.notes.find("Device fault on") != std::string::npos;
    EXPECT_TRUE(noticed || attempt.ending != Ending::refused) << fault.text();
    Tally& tally = tallies_[{effect, often}];
    ++tally.runs;
    tally.noticed += noticed ? 1 : 0;
    tally.refused += attempt.ending == Ending::refused ? 1 : 0;
    tally.different += attempt.ending == Ending::different ? 1 : 0;
    if (attempt.ending == Ending::different || std::getenv("FAULT_LOG") != nullptr) {
      fmt::print("{} {}: {} in {:.1f} s; {:.150}\n", effect_names[static_cast<int>(effect)], fault.text(),
                 std::array{"identical", "refused", "DIFFERENT"}[static_cast<int>(attempt.ending)], watch.seconds(),
                 attempt.notes.substr(0, attempt.notes.find('\n')).substr(attempt.notes.find(": ") + 1));
      std::fflush(stdout);
    }
    return attempt.ending;
  }

  Rig rig_;
  std::mt19937_64 random_{static_cast<std::uint64_t>(GTEST_FLAG_GET(random_seed))};
  std::map<std::string, long> sound_calls_;
  std::map<std::pair<Effect, Often>, Tally> tallies_;
};

TEST(Injection, ASampleOfFaultsChangesNoResult) {
  Campaign campaign(dense_recipe());
  for (const Kind kind : all_kinds) {
    EXPECT_GE(std::ranges::count(campaign.rig().expected.logged, kind, &Signal::kind), 5) << name_of(kind);
  }
  EXPECT_EQ(campaign.run(fused_kernels, plain_faults, 1, 7), 0);
  EXPECT_EQ(campaign.run(detectors, {{Effect::blind, Often::for_good}}, 1), 0);
  EXPECT_EQ(campaign.run(calls, at_any_rate({Effect::error}), 1, 2), 0);
}

TEST(LongInjection, FusedKernels) {
  Campaign campaign(dense_recipe());
  EXPECT_EQ(campaign.run(fused_kernels, plain_faults, 2), 0);
  EXPECT_EQ(campaign.run(detectors, {{Effect::blind, Often::for_good}}, 4), 0);
  EXPECT_EQ(campaign.run(calls, at_any_rate({Effect::error}), 2), 0);
}

TEST(LongInjection, LibraryKernels) {
  Campaign campaign(dense_recipe(), {.fft = FftSource::clfft});
  EXPECT_EQ(campaign.run(library_kernels, plain_faults, 1), 0);
  EXPECT_EQ(campaign.run({"square", "cosine_peaks"}, {{Effect::blind, Often::for_good}}, 2), 0);
  // Nothing counts that library's launches, and some of them leave the total power as it is.
  EXPECT_LT(campaign.run({"clFFT"}, {{Effect::skip, Often::once}}, 60), 0.1);
}

TEST(LongInjection, LongWindows) {
  Campaign campaign(long_window_recipe(), {.portable = true});
  EXPECT_GE(std::ranges::count(campaign.rig().expected.logged, Kind::pulse, &Signal::kind), 5);
  EXPECT_EQ(campaign.run({"quantise_windows", "pulses"}, plain_faults, 1), 0);
  EXPECT_EQ(campaign.run({"quantise_windows"}, {{Effect::zero, Often::once}, {Effect::poison, Often::once}}, 8), 0);
}

TEST(LongInjection, LaunchesThatHang) {
  for (const FftSource fft : {FftSource::fused, FftSource::clfft}) {
    Campaign campaign(dense_recipe(), {.fft = fft});
    campaign.rig().tuning.hang_seconds = 1;
    campaign.rig().restart();
    campaign.rig().attempt({});
    const Targets& kernels = fft == FftSource::fused ? fused_kernels : library_kernels;
    EXPECT_EQ(campaign.run(kernels, {{Effect::hang, Often::once}, {Effect::hang, Often::now_and_then}}, 1), 0);
    // Each rung is patient with a kernel's first launch, so this takes a minute.
    EXPECT_EQ(campaign.run({kernels.back()}, {{Effect::hang, Often::for_good}}, 1), 0);
  }
}

// These can escape, and docs/reliability.md has their rates.
TEST(LongInjection, MostPassingLossesChangeNoResult) {
  Campaign campaign(dense_recipe());
  EXPECT_LT(campaign.run(fused_kernels, at_any_rate({Effect::blot}), 3), 0.1);
  EXPECT_LT(campaign.run(detectors, {{Effect::blind, Often::once}, {Effect::blind, Often::now_and_then}}, 10), 0.6);
}

}  // namespace
}  // namespace mb::test
