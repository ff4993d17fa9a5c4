#include "search/search.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <future>

#include "search/settle.hpp"
#include "search/slicer.hpp"
#include "search/stopwatch.hpp"

namespace mb {
namespace {

/// A device that errs this often in one workunit is likely to err unnoticed too.
constexpr int most_faults = 8;

struct Screened {
  Slab slab;
  Screening screening;
};

/// One search: the device screens each slab while the host settles the one before.
class Search {
 public:
  Search(const Subject& subject, SearchState state, Engine& engine, Brake& brake, const OnProgress& on_progress)
      : subject_(subject),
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

    const auto screen_from = [&](int first) {
      return std::async(std::launch::async, [this, &screen, first, bars = bars_after(state_.log, subject_.parameters)] {
        return screen_slab(*screen, first, bars);
      });
    };
    const Slab first_slab = slicer_.slab_from(state_.pairs_done, screen->couples_rates());
    std::future<Screened> next = screen_from(state_.pairs_done);
    if (!state_.log.gate_set_at) measurer_.find_gate_setter(first_slab, brake_);
    while (!finished()) {
      Screened screened = next.get();

      const bool ahead = screened.slab.end < pair_count() && !comes_first(screened.screening);
      if (ahead) next = screen_from(screened.slab.end);
      settle_slab(std::move(screened));
      if (!ahead && !finished()) next = screen_from(state_.pairs_done);
    }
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

  /// Whether to settle a slab before screening the next: if it may overflow, leaving would have to wait for that one,
  /// and if it is crowded, its bars were far too low to be used again.
  bool comes_first(const Screening& screening) const {
    constexpr std::size_t crowd = 300;
    return screening.candidates.size() > crowd ||
           std::ranges::count(screening.candidates, true, &Candidate::may_log) >= subject_.parameters.max_signals;
  }

  Screened screen_slab(Screen& screen, int first, const Bars& bars) {
    while (true) {
      const Slab slab = slicer_.slab_from(first, screen.couples_rates());
      const Stopwatch stopwatch;
      Screening screening = screen.screen(slab, bars);
      times_.screening += stopwatch.seconds();
      ++times_.slabs;
      if (screening.complete) {
        slicer_.took(slab, stopwatch.seconds());
        return {slab, std::move(screening)};
      }
      slicer_.shrink(slab);
    }
  }

  void settle_slab(Screened screened) {
    const Stopwatch stopwatch;
    state_.log =
        settle(state_.log, screened.slab, std::move(screened.screening), subject_.parameters, measurer_, brake_);
    state_.pairs_done = screened.slab.end;
    times_.measuring += stopwatch.seconds();
    report_progress();
  }

  void report_progress() const { on_progress_(state_, finished() ? 1 : slicer_.fraction_before(state_.pairs_done)); }

  const Subject& subject_;
  SearchState state_;
  Engine& engine_;
  Brake& brake_;
  const OnProgress& on_progress_;
  Slicer slicer_;
  Measurer measurer_;
  SearchTimes times_;
};

}  // namespace

SearchOutcome search(const Subject& subject, SearchState state, Engine& engine, Brake& brake,
                     const OnProgress& on_progress, const Notes& notes) {
  Search search(subject, std::move(state), engine, brake, on_progress);
  Caution caution = Caution::none;
  int last_fault_at = -1;
  for (int faults = 1;; ++faults) {
    try {
      search.run(caution);
      return search.outcome();
    } catch (const DeviceFault& fault) {
      const bool escalate = search.pairs_done() == last_fault_at || faults > most_faults / 2;
      last_fault_at = search.pairs_done();
      const bool give_up = faults >= most_faults || (escalate && caution == Caution::independent_fft);
      if (escalate && !give_up) caution = caution == Caution::none ? Caution::full_precision : Caution::independent_fft;
      const char* remedy = give_up                              ? "giving up"
                           : !escalate                          ? "repeating that work"
                           : caution == Caution::full_precision ? "repeating that work at full precision"
                                                                : "repeating that work with clFFT";
      notes(verbosity::always, fmt::format("Device fault on {}: {}; {}.", engine.name(), fault.what(), remedy));
      if (give_up) throw DeviceUnusable(fmt::format("{} keeps failing: {}", engine.name(), fault.what()));
    }
  }
}

}  // namespace mb
