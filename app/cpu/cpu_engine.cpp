#include "cpu/cpu_engine.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <deque>

#include "cpu/pair_screen.hpp"
#include "science/share_tasks.hpp"

namespace mb {
namespace {

/// Folding windows of this length, without overlap, takes as long as computing their spectra.
constexpr double fold_length_of_unit_work = 300;
/// Each share of a pair computes its spectra again, so no share is smaller than this.
constexpr double least_shared_work = 3;
/// Enough that the threads end together.
constexpr int tasks_per_thread = 4;

struct Task {
  int pair = 0;
  cpu::Share share;
  double work = 0;  ///< in units of one pair's spectra
};

double work_of(const Parameters& parameters, const Pair& pair) {
  if (!pair.pulses) return 1;
  const Windows windows = windows_of(parameters, pair.fft_length);
  return 1 + windows.length / fold_length_of_unit_work * windows.count() * windows.length / windows.spectra;
}

/// The longest come first, and pairs that would keep the other threads waiting are cut into shares.
std::vector<Task> tasks_of(const Subject& subject, Slab slab, int threads) {
  double total = 0;
  for (int pair = slab.first; pair < slab.end; ++pair) total += work_of(subject.parameters, subject.plan.pairs[pair]);
  const double longest = std::max(total / (threads * tasks_per_thread), least_shared_work);
  std::vector<Task> tasks;
  for (int pair = slab.first; pair < slab.end; ++pair) {
    const double work = work_of(subject.parameters, subject.plan.pairs[pair]);
    const int shares = std::clamp(static_cast<int>(work / longest), 1, threads);
    for (int share = 0; share < shares; ++share) tasks.push_back({pair, {share, shares}, work / shares});
  }
  std::ranges::stable_sort(tasks, std::greater(), &Task::work);
  return tasks;
}

class CpuScreen : public Screen {
 public:
  CpuScreen(const Subject& subject, int threads, Caution caution, Brake& brake)
      : subject_(subject), threads_(threads), caution_(caution), brake_(brake) {}

  Screening screen(Slab slab, const Bars& bars) override {
    brake_.obey();
    const std::vector<Task> tasks = tasks_of(subject_, slab, threads_);
    const std::size_t busy = std::clamp<std::size_t>(tasks.size(), 1, threads_);
    while (workers_.size() < busy) workers_.emplace_back(subject_, caution_ == Caution::none, brake_);

    cpu::Finds finds(slab, bars);
    share_tasks(tasks.size(), busy, [&](std::size_t thread, std::size_t task) {
      if (!finds.crowded()) workers_[thread].screen(tasks[task].pair, tasks[task].share, finds);
    });
    return finds.take();
  }

 private:
  const Subject& subject_;
  int threads_;
  Caution caution_;
  Brake& brake_;
  std::deque<cpu::PairScreen> workers_;
};

class CpuEngine : public Engine {
 public:
  explicit CpuEngine(int threads) : threads_(threads) {}

  std::string name() const override { return fmt::format("CPU, {} thread{}", threads_, threads_ == 1 ? "" : "s"); }
  std::string features() const override { return "FFTW"; }
  std::unique_ptr<Screen> open(const Subject& subject, Caution caution, Brake& brake) override {
    return std::make_unique<CpuScreen>(subject, threads_, caution, brake);
  }

 private:
  int threads_;
};

}  // namespace

std::unique_ptr<Engine> make_cpu_engine(int threads) { return std::make_unique<CpuEngine>(threads); }

}  // namespace mb
