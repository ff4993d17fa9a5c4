#include "bench/sweep.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <numeric>
#include <random>

#include "config/text.hpp"
#include "formats/progress_bar.hpp"
#include "formats/text.hpp"

namespace mb {
namespace {

std::string device_in(std::string_view messages) {
  for (const std::string& line : split(messages, "\r\n")) {
    if (line.starts_with("Device")) return printable(line);
  }
  return "";
}

class Sweeper {
 public:
  Sweeper(Testbed& testbed, const SweepPlan& plan, const SweepOptions& options, Journal& journal)
      : testbed_(testbed), plan_(plan), options_(options), journal_(journal), lines_(plan.lines()) {
    for (const Workload& job : testbed.jobs()) keys_.push_back(digest(job.text));
  }

  void run() {
    for (std::size_t job = 0; job < keys_.size(); ++job) meet_base(job);
    std::vector<std::size_t> order(lines_.size() * keys_.size());
    std::iota(order.begin(), order.end(), 0);
    std::mt19937 random(1);
    for (int round = 0; round <= options_.repeats; ++round) {
      // In a fixed order, a card that warms up would look like the effect of a switch.
      if (round > 0) std::ranges::shuffle(order, random);
      for (const std::size_t place : order) {
        const Line& line = lines_[place / keys_.size()];
        if (runs_lacking(line, place % keys_.size()) > options_.repeats - round) measure(line, place % keys_.size());
      }
    }
  }

 private:
  int runs_lacking(const Line& line, std::size_t job) {
    const Journal::Record& record = journal_.lines[line.text()];
    if (!record.skipped.empty()) return 0;
    const auto found = record.seconds.find(keys_[job]);
    if (found == record.seconds.end()) return options_.repeats + 1;
    return std::max(0, options_.repeats - static_cast<int>(found->second.size()));
  }

  void show_progress() {
    double lacking = 0;
    for (const Line& line : lines_) {
      for (std::size_t job = 0; job < keys_.size(); ++job) lacking += runs_lacking(line, job);
    }
    progress_.update(1 - lacking / (lines_.size() * keys_.size() * (options_.repeats + 1)));
  }

  void require_of_base(const std::string& fault) const {
    if (!fault.empty()) throw std::runtime_error(fmt::format("the base line ({}) {}", plan_.base.label(), fault));
  }

  std::string fault_of(const Run& run, std::size_t job) {
    const std::string& name = testbed_.jobs()[job].name;
    if (!run.failure.empty()) return fmt::format("fails on {}: {}", name, run.failure);
    const std::string result = digest(run.result);
    return journal_.results.try_emplace(keys_[job], result).first->second == result ? ""
                                                                                    : "gives a WRONG RESULT on " + name;
  }

  // Also when resuming: it warms the card, and shows whether it is still the same one.
  void meet_base(std::size_t job) {
    progress_.update("warming up");
    constexpr double day = 86400;
    const Run run = testbed_.run(plan_.base, job, options_.timeout_seconds > 0 ? options_.timeout_seconds : day);
    const std::string device = device_in(run.messages);
    if (run.failure.empty() && !journal_.results.empty() && device != journal_.device) {
      throw InputError(fmt::format("the journal is of \"{}\", not \"{}\"; name another page, or give --restart",
                                   journal_.device, device));
    }
    require_of_base(fault_of(run, job));
    journal_.device = device;
    journal_.lines[plan_.base.text()].skipped.clear();
    journal_.lines[plan_.base.text()].seconds.try_emplace(keys_[job]);
    timeouts_.push_back(options_.timeout_seconds > 0 ? options_.timeout_seconds : 20 * run.wall_seconds + 120);
  }

  void measure(const Line& line, std::size_t job) {
    show_progress();
    const Run run = testbed_.run(line, job, timeouts_[job]);
    std::string fault = fault_of(run, job);
    if (line.text() == plan_.base.text()) require_of_base(fault);
    if (fault.empty()) fault = objection_to(line, run);

    Journal::Record& record = journal_.lines[line.text()];
    const auto [seconds, is_warm_up] = record.seconds.try_emplace(keys_[job]);
    if (fault.empty() && !is_warm_up) seconds->second.push_back(run.wall_seconds);
    record.skipped = fault;
    options_.save(journal_);
  }

  // Only the varied switches count: the base line may be one that gets a remark on every run.
  std::string objection_to(const Line& line, const Run& run) const {
    for (const Choice& choice : line.choices()) {
      if (std::ranges::count(plan_.base.choices(), choice.text, &Choice::text) > 0) continue;
      const std::string objection = Line(choice.text).objection(run.messages);
      if (!objection.empty()) return "is not taken as given: " + objection;
    }
    return "";
  }

  Testbed& testbed_;
  const SweepPlan& plan_;
  const SweepOptions& options_;
  Journal& journal_;
  std::vector<Line> lines_;
  std::vector<std::string> keys_;  ///< by job, as are the timeouts
  std::vector<double> timeouts_;
  ProgressBar progress_{"Sweep"};
};

}  // namespace

void run_sweep(Testbed& testbed, const SweepPlan& plan, const SweepOptions& options, Journal& journal) {
  Sweeper(testbed, plan, options, journal).run();
}

}  // namespace mb
