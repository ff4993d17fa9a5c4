#include "bench/duel.hpp"

#include <algorithm>
#include <cmath>

#include "bench/statistics.hpp"

namespace mb {
namespace {

constexpr std::size_t most_pairs = 7;
/// In standard errors. It is high because the question is asked after every pair, and of many lines.
constexpr double proof = 2.7;

}  // namespace

Duel::Duel(Trials& trials, Line holder, Line challenger, std::size_t job)
    : trials_(&trials), holder_(std::move(holder)), challenger_(std::move(challenger)), job_(job) {}

void Duel::add_pair() {
  const bool holder_first = pairs() % 2 == 0;
  const double first = trials_->time(holder_first ? holder_ : challenger_, job_);
  const double second = trials_->time(holder_first ? challenger_ : holder_, job_);
  holder_times_.push_back(holder_first ? first : second);
  excess_.push_back(holder_first ? second - first : first - second);
}

bool Duel::proves_gain() {
  while (pairs() < most_pairs) {
    add_pair();
    if (pairs() > 1 && difference() < -std::max(least_difference, proof * error())) return true;
    if (median(excess_) > -2 * least_difference + 0.5 * error()) return false;
  }
  return false;
}

bool Duel::proves_loss() {
  if (pairs() == 0) add_pair();
  for (; pairs() < most_pairs; add_pair()) {
    if (median(excess_) < std::max(least_difference, 0.8 * error())) return false;
    if (pairs() > 1 && difference() > std::max(least_difference, proof * error())) return true;
  }
  return looks_slower();
}

// Whichever estimate is nearest to no difference, so that one hiccup of the computer decides nothing.
double Duel::difference() const {
  const auto smaller = [](double a, double b) { return std::abs(a) < std::abs(b) ? a : b; };
  if (pairs() == 2) return excess_[0] * excess_[1] > 0 ? smaller(excess_[0], excess_[1]) : 0;
  return smaller(mean(excess_), median(excess_));
}

double Duel::error() const { return trials_->noise() * std::sqrt(2.0 / pairs()); }

bool Duel::looks_slower() const { return difference() > std::max(least_difference, 1.65 * error()); }

double Duel::holder_time() const { return median(holder_times_); }

}  // namespace mb
