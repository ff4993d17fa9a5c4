#include "bench/tuner.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <cmath>
#include <deque>
#include <set>

#include "bench/duel.hpp"
#include "bench/statistics.hpp"

namespace mb {
namespace {

struct Idea {
  std::string_view switches;
  std::string_view work_class;  ///< where it shows most
  bool lags = false;
};

/// The most promising first, since the budget may not reach the end.
constexpr std::array ideas{
    Idea{"-tt 60", drifting_class, true},
    Idea{"-sbs 768", drifting_class},
    Idea{"-sbs 128", drifting_class},
    Idea{"-pref_wg_size 256", green_bank_class},
    Idea{"-pref_wg_num_per_cu 8", green_bank_class},
    Idea{"-precision mixed", drifting_class},
    Idea{"-tune 1 128 1 1", fast_class},
    Idea{"-tune 2 256 1 1", drifting_class},
    Idea{"-pref_wg_size 64", green_bank_class},
    Idea{"-pref_wg_num_per_cu 2", green_bank_class},
    Idea{"-precision full", drifting_class},
    Idea{"-sbs 64", drifting_class},
    Idea{"-tune 1 512 1 1", fast_class},
    Idea{"-tune 2 64 1 1", drifting_class},
    Idea{"-pref_wg_num_per_cu 32", green_bank_class},
    Idea{"-tt 250", drifting_class, true},
    Idea{"-portable", green_bank_class},
    Idea{"-fft clfft", drifting_class},
};

struct Change {
  Line switches;
  bool drop = false;
  std::optional<double> glimpse;  ///< its time over the holder's at a first look
};

/// A line that beat the one before it, and the jobs on which it and its forerunners did.
struct Champion {
  Line line;
  std::set<std::size_t> won_on;
};

double percent(double log_ratio) { return 100 * std::abs(std::expm1(log_ratio)); }

class Tuner {
 public:
  Tuner(Testbed& testbed, const TuningRequest& request)
      : trials_(testbed, request.kept, request.budget_seconds, request.show_progress),
        jobs_(testbed.jobs()),
        request_(request),
        champions_{{request.kept}} {}

  TuningResult run() {
    double round_seconds = 0;
    for (std::size_t job = 0; job < jobs_.size(); ++job) {
      const double seconds = std::exp(trials_.usual(request_.kept, job));
      result_.seconds.push_back({seconds, seconds});
      round_seconds += 2 * seconds;
    }
    request_.say(
        fmt::format("With the defaults a run takes {:.2f} s, give or take {:.1f}%{}.", round_seconds / 2 / jobs_.size(),
                    100 * trials_.noise(),
                    trials_.size() < 1 ? fmt::format(", on {:.2g}% of a workunit", 100 * trials_.size()) : ""));
    trials_.reserve(3.5 * round_seconds);
    search();
    trials_.reserve(0);
    while (champions_.size() > 1 && !confirm(champions_.back(), round_seconds)) champions_.pop_back();
    result_.best = holder();
    return result_;
  }

 private:
  const Line& holder() const { return champions_.back().line; }

  void queue_changes() {
    for (const Line& start : request_.starts) changes_.push_back({start.without(request_.kept)});
    for (const Line& start : request_.starts) {
      for (const Choice& choice : start.choices()) {
        if (choice.value) changes_.push_back({Line(choice.text), true});
      }
    }
    for (const Idea& idea : ideas) {
      if (request_.headless || !idea.lags) changes_.push_back({Line(idea.switches)});
    }
    // A start that lost as a whole may still hold a good switch.
    for (const Line& start : request_.starts) {
      for (const Choice& choice : start.choices()) {
        if (choice.value) changes_.push_back({Line(choice.text)});
      }
    }
    std::erase_if(changes_, [&](const Change& change) { return change.switches.overlaps(request_.kept); });
  }

  std::size_t job_for(const Line& switches) const {
    const auto idea = std::ranges::find_if(ideas, [&](const Idea& i) { return switches.overlaps(Line(i.switches)); });
    const auto job =
        std::ranges::find(jobs_, idea == ideas.end() ? drifting_class : idea->work_class, &Workload::work_class);
    return job == jobs_.end() ? 0 : job - jobs_.begin();
  }

  void search() {
    queue_changes();
    std::set<std::string> seen{request_.kept.text()};
    std::vector<Change> undecided;
    try {
      for (; !changes_.empty(); changes_.pop_front()) {
        Change& change = changes_.front();
        const Line line = line_with(change);
        if (!seen.insert(line.text()).second) continue;
        const std::optional<std::string> verdict = challenge(change);
        request_.say(fmt::format("{}: {}", line.label(), verdict.value_or("no difference")));
        if (!verdict) undecided.push_back(change);
        ++result_.tried;
      }
      // Time that is left goes to gains that a first look may have missed.
      std::ranges::sort(undecided, {}, &Change::glimpse);
      for (Change& change : undecided) {
        const Line line = line_with(change);
        if (line.text() == holder().text()) continue;
        if (const auto verdict = challenge(change)) request_.say(fmt::format("{}, again: {}", line.label(), *verdict));
      }
    } catch (const OutOfTime&) {
      if (result_.tried == 0) throw;
      result_.untried = static_cast<int>(std::ranges::count(changes_, false, &Change::drop));
    }
  }

  Line line_with(const Change& change) const {
    return change.drop ? holder().without(change.switches) : holder().with(change.switches);
  }

  /// Makes the changed line the holder if it wins. Returns the verdict in words, or nothing for no difference.
  std::optional<std::string> challenge(Change& change) {
    const Line line = line_with(change);
    const std::size_t job = job_for(change.switches);
    try {
      if (!change.glimpse) {
        change.glimpse = first_look(line, job, -std::max(least_difference, 0.75 * trials_.noise()));
        if (*change.glimpse > std::max(least_difference, 3 * trials_.noise())) throw slower(*change.glimpse, job);
        if (*change.glimpse > -least_difference) return std::nullopt;
      }
      Duel duel(trials_, holder(), line, job);
      if (!duel.proves_gain()) return std::nullopt;
      for (std::size_t other = 0; other < jobs_.size(); ++other) {
        if (other == job || first_look(line, other, least_difference) < least_difference) continue;
        Duel check(trials_, holder(), line, other);
        if (check.proves_loss()) throw slower(check.difference(), other);
      }
      Champion champion{line, champions_.back().won_on};
      champion.won_on.insert(job);
      champions_.push_back(champion);
      return fmt::format("{:.0f}% less time on {}; taken", percent(duel.difference()), jobs_[job].work_class);
    } catch (const Unusable& fault) {
      if (fault.certain) result_.refuted.push_back(line.text());
      return fault.what();
    }
  }

  Unusable slower(double excess, std::size_t job) const {
    return Unusable{fmt::format("{:.0f}% more time on {}", percent(excess), jobs_[job].work_class)};
  }

  /// The line's quickest run over the holder's usual one. One run that is below `enough` will do.
  double first_look(const Line& line, std::size_t job, double enough) {
    constexpr double longest_hiccup = 0.4;
    const double usual = trials_.usual(holder(), job);
    double excess = trials_.warm_up(line, job) - usual;
    if (excess >= enough) excess = std::min(excess, trials_.time(line, job) - usual);
    if (excess > 2 * trials_.noise() && excess < longest_hiccup)
      excess = std::min(excess, trials_.time(line, job) - usual);
    return excess;
  }

  /// Among many challengers one wins by luck, so the last word goes to fresh runs against the defaults.
  bool confirm(const Champion& champion, double round_seconds) {
    const auto refuse = [&](std::string_view why) {
      request_.say(fmt::format("Not confirmed: {}: {}", champion.line.label(), why));
      return false;
    };
    std::vector<Duel> duels;
    for (std::size_t job = 0; job < jobs_.size(); ++job) duels.emplace_back(trials_, request_.kept, champion.line, job);
    const int rounds = std::clamp(static_cast<int>(trials_.seconds_left() / round_seconds / 2), 2, 8);
    try {
      for (int round = 0; round < rounds; ++round) {
        for (Duel& duel : duels) duel.add_pair();
      }
      for (const std::size_t job : champion.won_on) {
        for (int extra = 0; extra < 3 && !gains(champion, duels); ++extra) duels[job].add_pair();
      }
      for (std::size_t job = 0; job < jobs_.size(); ++job) {
        if (duels[job].proves_loss()) throw slower(duels[job].difference(), job);
      }
    } catch (const OutOfTime&) {
      const auto doubtful = [](const Duel& duel) { return duel.pairs() < 2 || duel.looks_slower(); };
      if (std::ranges::any_of(duels, doubtful)) return refuse("no time left");
    } catch (const Unusable& fault) {
      result_.refuted.push_back(champion.line.text());
      return refuse(fault.what());
    }
    if (!gains(champion, duels)) return refuse("no difference");
    for (std::size_t job = 0; job < jobs_.size(); ++job) {
      const double defaults = duels[job].holder_time();
      result_.seconds[job] = {std::exp(defaults), std::exp(defaults + duels[job].difference())};
    }
    return true;
  }

  /// Whether it is faster beyond the noise, on the jobs where it won before or on all of them.
  static bool gains(const Champion& champion, const std::vector<Duel>& duels) {
    return std::ranges::any_of(std::array{false, true}, [&](bool all) {
      std::vector<double> differences;
      double variance = 0;
      for (std::size_t job = 0; job < duels.size(); ++job) {
        if (!all && !champion.won_on.contains(job)) continue;
        differences.push_back(duels[job].difference());
        variance += std::pow(duels[job].error(), 2);
      }
      return mean(differences) < -std::max(least_difference, 2.1 * std::sqrt(variance) / differences.size());
    });
  }

  Trials trials_;
  const std::vector<Workload>& jobs_;
  const TuningRequest& request_;
  std::vector<Champion> champions_;
  std::deque<Change> changes_;
  TuningResult result_;
};

}  // namespace

TuningResult tune(Testbed& testbed, const TuningRequest& request) { return Tuner(testbed, request).run(); }

}  // namespace mb
