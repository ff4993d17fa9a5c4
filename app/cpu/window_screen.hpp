#pragma once

#include <map>
#include <vector>

#include "cpu/finds.hpp"
#include "cpu/lane_folds.hpp"
#include "cpu/pacer.hpp"

namespace mb::cpu {

/// One of several equal shares of a pair's folds. The first also has the pair's other searches.
struct Share {
  int index = 0;
  int count = 1;
};

/// Screens windows for triplets and pulses: a strip at a time, and then with the host's detectors where it shows need.
class WindowScreen {
 public:
  /// The subject must outlive this.
  explicit WindowScreen(const Subject& subject) : subject_(subject) {}

  /// Throws TooFaint or Stopped.
  void screen(const PairPowers& pair, Share share, Finds& finds, Pacer& pacer);

 private:
  /// What the windows of one length share.
  struct Folding {
    Folding(const Parameters& parameters, int length);

    PulseFinder finder;
    std::vector<Chain> chains;
    float leverage = 0;  ///< the most that a score near 0 moves, over the relative error of its fold
  };

  void screen_narrow_triplets(const PairPowers& pair, const Windows& windows, Finds& finds, Pacer& pacer) const;
  void screen_triplets(int pair, Finds& finds, Pacer& pacer);
  void offer_triplets(int pair, WindowPlace place, std::span<const float> window, float margin, Finds& finds) const;
  void screen_pulses(int pair, const Folding& folding, ChainRange chains, Finds& finds, Pacer& pacer);
  void offer_pulses(int pair, int lane, const Folding& folding, ChainRange chains, Finds& finds);
  float wanted_score(const Finds& finds) const;

  const Subject& subject_;
  std::map<int, Folding> foldings_;  ///< by window length
  WindowStrip strip_;
  LaneFolds folds_;
};

}  // namespace mb::cpu
