#pragma once

#include <vector>

#include "bench/trials.hpp"

namespace mb {

/// Back-to-back runs of two lines on one job, so that a changing clock or temperature falls on both.
/// What makes runs throws as Trials does.
class Duel {
 public:
  Duel(Trials& trials, Line holder, Line challenger, std::size_t job);

  void add_pair();
  /// Each adds pairs until the answer is clear, or a few have not made it so.
  bool proves_gain();
  bool proves_loss();

  std::size_t pairs() const { return excess_.size(); }
  /// The challenger's log time less the holder's.
  double difference() const;
  /// The standard error of that.
  double error() const;
  bool looks_slower() const;
  double holder_time() const;

 private:
  Trials* trials_;
  Line holder_;
  Line challenger_;
  std::size_t job_;
  std::vector<double> holder_times_;
  std::vector<double> excess_;
};

}  // namespace mb
