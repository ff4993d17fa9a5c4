#include "tests/search/engines.hpp"

#include "search/places.hpp"

namespace mb::test {
namespace {

using ScreenFunction = std::function<Screening(const Subject&, Slab, const Bars&)>;

class FunctionScreen : public Screen {
 public:
  FunctionScreen(const Subject& subject, const ScreenFunction& function) : subject_(subject), function_(function) {}
  Screening screen(Slab slab, const Bars& bars) override { return function_(subject_, slab, bars); }

 private:
  const Subject& subject_;
  const ScreenFunction& function_;
};

class FunctionEngine : public Engine {
 public:
  explicit FunctionEngine(ScreenFunction function) : function_(std::move(function)) {}
  std::string name() const override { return "a test engine"; }
  std::string features() const override { return ""; }
  std::unique_ptr<Screen> open(const Subject& subject, Caution /*caution*/, Brake& /*brake*/) override {
    return std::make_unique<FunctionScreen>(subject, function_);
  }

 private:
  ScreenFunction function_;
};

}  // namespace

std::unique_ptr<Engine> engine_of(ScreenFunction screen) { return std::make_unique<FunctionEngine>(std::move(screen)); }

Screening every_place(const Subject& subject, Slab slab, const Bars& bars) {
  Screening screening{.bars = bars};
  for (int pair = slab.first; pair < slab.end; ++pair) {
    for (const Kind kind : all_kinds) add_every_place(subject, pair, kind, screening.candidates);
  }
  return screening;
}

Findings findings_without_a_screen(const Subject& subject) {
  return watch_search(subject, *engine_of(every_place)).findings;
}

Watched watch_search(const Subject& subject, Engine& engine, const SearchState& from) {
  Watched watched;
  Brake brake;
  const auto on_progress = [&](const SearchState& state, double fraction) {
    watched.states.push_back(state);
    watched.fractions.push_back(fraction);
  };
  const auto notes = [&](int level, const std::string& line) {
    if (level == verbosity::always) watched.faults.push_back(line);
  };
  SearchOutcome outcome = search(subject, from, engine, brake, on_progress, notes);
  watched.findings = std::move(outcome.findings);
  watched.times = outcome.times;
  return watched;
}

}  // namespace mb::test
