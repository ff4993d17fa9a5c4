#include "search/search.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <future>
#include <thread>
#include <utility>

#include "search/audits.hpp"
#include "search/ladder.hpp"
#include "search/settle.hpp"
#include "search/slicer.hpp"
#include "search/watchdog.hpp"
#include "system/stopwatch.hpp"

namespace mb {
namespace {

/// A device waits for the measuring of the first slabs, and the end of the run for that of the last.
constexpr int measuring_threads = 4;

struct Screened {
  Slab slab;
  Screening screening;
};

Bars highest_of(Bars bars, const Bars& others) {
  for (const Kind kind : all_kinds) bars[kind] = std::max(bars[kind], others[kind]);
  return bars;
}

void unite(Screening& screening, const Screening& other) {
  screening.candidates.insert(screening.candidates.end(), other.candidates.begin(), other.candidates.end());
  screening.bars = highest_of(screening.bars, other.bars);
  screening.complete &= other.complete;
}

/// One search: the device screens each slab while the host settles the one before.
class Search {
 public:
  Search(const Subject& subject, SearchState state, Engine& engine, Brake& brake, const OnProgress& on_progress)
      : subject_(subject),
        first_state_(state),
        state_(std::move(state)),
        engine_(engine),
        brake_(brake),
        on_progress_(on_progress),
        slicer_(subject),
        measurer_(subject) {
    report_progress();
  }

  /// Goes on from the last settled slab, with a new screen.
  void run(Caution caution) {
    if (finished()) return;
    const Stopwatch opening;
    const std::unique_ptr<Screen> screen = engine_.open(subject_, caution, brake_);
    times_.opening += opening.seconds();

    std::optional<SpotCheck> spot_check;
    if (screen->is_on_device()) {
      spot_check.emplace(subject_);
      measurer_.use_threads(std::clamp<int>(std::thread::hardware_concurrency(), 1, measuring_threads));
    }
    const auto start_screening = [&](int first, const Bars& bars) {
      return std::async(std::launch::async, [this, &screen, first, bars] { return screen_slab(*screen, first, bars); });
    };
    // The host compares the spots while the device screens the slab in which they fell due.
    const auto screen_from = [&](int first, const Bars& bars) {
      const int end = slicer_.slab_from(first, screen->couples_rates()).end;
      if (!spot_check || slicer_.fraction_before(end) < spot_check->due()) return start_screening(first, bars);
      const Stopwatch sampling;
      spot_check->take_samples(*screen);
      times_.spot_screening += sampling.seconds();
      std::future<Screened> started = start_screening(first, bars);
      const Stopwatch comparing;
      spot_check->compare(measurer_);
      spot_check.reset();
      times_.spot_measuring += comparing.seconds();
      return started;
    };
    const Slab first_slab = slicer_.slab_from(state_.pairs_done, screen->couples_rates());
    std::future<Screened> next = screen_from(state_.pairs_done, bars_after(state_.log, subject_.parameters));
    if (!state_.log.gate_set_at) measurer_.find_gate_setter(first_slab, brake_);
    while (!finished()) {
      Screened screened = next.get();
      // Settling checks the bars that the screen has raised, before the next slab's candidates are looked at.
      const auto screen_next = [&, end = screened.slab.end, raised = screened.screening.bars](const Log& log) {
        if (next.valid() || end == pair_count()) return;
        next = screen_from(end, highest_of(raised, bars_after(log, subject_.parameters)));
      };
      if (!must_wait_for(screened.screening)) screen_next(state_.log);
      settle_slab(std::move(screened), screen_next);
    }
  }

  /// A device that was caught computing wrongly may have missed signals unnoticed, and may again.
  void distrust(const Notes& notes) {
    if (std::exchange(distrusted_, true)) return;
    notes(verbosity::normal, "The device is in doubt: this run's work is done anew, and each slab is screened twice.");
    state_ = first_state_;
    slicer_.start_small();
    report_progress();
  }

  int pairs_done() const { return state_.pairs_done; }

  SearchOutcome outcome() {
    times_.measured = measurer_.measured();
    times_.worst_claims = measurer_.worst_claims();
    return {state_.log.findings(subject_.parameters.max_signals), times_};
  }

 private:
  int pair_count() const { return static_cast<int>(subject_.plan.pairs.size()); }

  bool finished() const {
    return state_.pairs_done >= pair_count() || state_.log.overflowed(subject_.parameters.max_signals);
  }

  /// Whether the next slab waits for this one's log and Gaussian bar. If this one overflows, leaving would have to wait
  /// for the next. If it is crowded with Gaussians, their bar was far too low to be used again.
  bool must_wait_for(const Screening& screening) const {
    constexpr int crowd = 300;
    return std::ranges::count(screening.candidates, Kind::gaussian, &Candidate::kind) > crowd ||
           std::ranges::count(screening.candidates, true, &Candidate::may_log) >= subject_.parameters.max_signals;
  }

  Screened screen_slab(Screen& screen, int first, const Bars& bars) {
    while (true) {
      const Slab slab = slicer_.slab_from(first, screen.couples_rates());
      const Stopwatch stopwatch;
      Screening screening = screen.screen(slab, bars);
      if (distrusted_ && screening.complete) unite(screening, screen.screen(slab, bars));
      times_.screening += stopwatch.seconds();
      ++times_.slabs;
      if (screening.complete) {
        slicer_.took(slab, stopwatch.seconds());
        const Stopwatch checking;
        check_possible(subject_, screening);
        screen.check_canaries();
        times_.canaries += checking.seconds();
        return {slab, std::move(screening)};
      }
      slicer_.shrink(slab);
    }
  }

  void settle_slab(Screened screened, const OnGaussianBar& on_gaussian_bar) {
    const Stopwatch stopwatch;
    state_.log = settle(state_.log, screened.slab, std::move(screened.screening), subject_.parameters, measurer_,
                        brake_, on_gaussian_bar);
    state_.pairs_done = screened.slab.end;
    times_.measuring += stopwatch.seconds();
    report_progress();
  }

  void report_progress() const { on_progress_(state_, finished() ? 1 : slicer_.fraction_before(state_.pairs_done)); }

  const Subject& subject_;
  const SearchState first_state_;
  SearchState state_;
  Engine& engine_;
  Brake& brake_;
  const OnProgress& on_progress_;
  Slicer slicer_;
  Measurer measurer_;
  SearchTimes times_;
  bool distrusted_ = false;
};

}  // namespace

SearchOutcome search(const Subject& subject, SearchState state, Engine& engine, Brake& brake,
                     const OnProgress& on_progress, const Notes& notes) {
  // Shared, because a thread that is stuck in the driver may outlive this call.
  const auto search = std::make_shared<Search>(subject, std::move(state), engine, brake, on_progress);
  const auto climb = [search, &engine, notes] {
    for (Ladder ladder(engine, notes);;) {
      try {
        return search->run(ladder.caution());
      } catch (const DeviceFault& fault) {
        if (is_miscomputation(fault)) search->distrust(notes);
        ladder.answer(fault, search->pairs_done());
      }
    }
  };
  const std::string name = engine.name();
  if (!ends_in_time(climb, brake, engine.patience())) {
    notes(verbosity::always,
          fmt::format("Device fault on {}: a call into its driver has not returned; giving up.", name));
    throw DeviceUnusable(name + " does not answer");
  }
  return search->outcome();
}

}  // namespace mb
