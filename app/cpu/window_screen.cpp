#include "cpu/window_screen.hpp"

#include <algorithm>

#include "science/statistics.hpp"
#include "science/triplets.hpp"

namespace mb::cpu {
namespace {

constexpr int lanes = WindowStrip::lanes;
/// A mark does not say which chain of its batch made it, so all of them are folded again.
constexpr int chains_per_batch = 16;

/// The screen applies that cut itself, with a margin.
Parameters without_display_cut(Parameters parameters) {
  parameters.pulse_display_thresh = 0;
  return parameters;
}

}  // namespace

WindowScreen::Folding::Folding(const Parameters& parameters, int length)
    : finder(without_display_cut(parameters), length) {
  const FoldLayout layout{length};
  for (int number = 0; number < layout.chain_count(); ++number) chains.push_back(layout.chain(number));
  for (int n = 3; n <= 5; ++n) {
    for (int level = 0; level < layout.levels(); ++level) {
      const float adds = finder.least_sum(n, level, 0);
      leverage = std::max(leverage, adds / (finder.least_sum(n, level, 1) - adds));
    }
  }
}

void WindowScreen::screen(const PairPowers& pair, Share share, Finds& finds, Pacer& pacer) {
  const Parameters& parameters = subject_.parameters;
  const Windows windows = windows_of(parameters, pair.fft_length);
  const bool triplets = searches_triplets(parameters, pair.fft_length);
  const bool pulses = subject_.plan.pairs[pair.pair].pulses;
  if (!pulses && !triplets) return;
  if (!pulses && pair.fft_length < lanes) return screen_narrow_triplets(pair, windows, finds, pacer);

  const Folding* folding =
      pulses ? &foldings_.try_emplace(windows.length, parameters, windows.length).first->second : nullptr;
  // Shares divide the chains of all strips, as a pair with the longest windows has only one strip.
  const std::int64_t chains = pulses ? std::max<std::int64_t>(std::ssize(folding->chains), 1) : 1;
  const std::int64_t all = chains * WindowStrip::count(windows, pair.fft_length);
  const std::int64_t end = all * (share.index + 1) / share.count;
  for (std::int64_t next = all * share.index / share.count; next < end;) {
    const ChainRange range{static_cast<int>(next % chains),
                           static_cast<int>(std::min(chains, next % chains + end - next) - 1)};
    pacer.spend(lanes * windows.length);
    strip_.gather(pair, windows, static_cast<int>(next / chains));
    if (triplets && range.first == 0) screen_triplets(pair.pair, finds, pacer);
    if (pulses && !folding->chains.empty()) screen_pulses(pair.pair, *folding, range, finds, pacer);
    next += range.last - range.first + 1;
  }
}

/// A strip of these few and very long windows would be mostly empty, and huge.
void WindowScreen::screen_narrow_triplets(const PairPowers& pair, const Windows& windows, Finds& finds,
                                          Pacer& pacer) const {
  std::vector<float> window(windows.length);
  for (int number = 0; number < windows.count(); ++number) {
    for (int bin = 1; bin < pair.fft_length; ++bin) {
      pacer.spend(windows.length);
      const float* powers = &pair.powers[windows.start(number) * pair.fft_length + bin];
      for (int i = 0; i < windows.length; ++i) window[i] = powers[i * pair.fft_length];
      offer_triplets(pair.pair, {number, bin}, window, pair.precision.margin(mean_of(window)), finds);
    }
  }
}

void WindowScreen::screen_triplets(int pair, Finds& finds, Pacer& pacer) {
  const auto threshold = static_cast<float>(subject_.parameters.triplet_thresh);
  const WindowStrip::Row<int> highs = strip_.count_reaching(threshold * (1 - strip_.margin()));
  for (int lane = 0; lane < lanes; ++lane) {
    if (highs[lane] < 3 || !(strip_.means()[lane] > 0)) continue;
    pacer.spend(std::int64_t{highs[lane]} * highs[lane]);
    offer_triplets(pair, strip_.place(lane), strip_.window(lane), strip_.margin(), finds);
  }
}

void WindowScreen::offer_triplets(int pair, WindowPlace place, std::span<const float> window, float margin,
                                  Finds& finds) const {
  if (find_triplets(window, static_cast<float>(subject_.parameters.triplet_thresh), 1, margin).empty()) return;
  const float top = largest_of(window) / mean_of(window);
  finds.add({.kind = Kind::triplet,
             .pair = pair,
             .line = place.bin,
             .window = place.window,
             .claim = Claim{top, top * margin}});
}

float WindowScreen::wanted_score(const Finds& finds) const {
  return std::clamp(finds.bar(Kind::pulse), static_cast<float>(subject_.parameters.pulse_display_thresh), 1.F);
}

void WindowScreen::screen_pulses(int pair, const Folding& folding, ChainRange chains, Finds& finds, Pacer& pacer) {
  folds_.load(strip_);
  float aimed_at = -1;
  for (int first = chains.first; first <= chains.last; first += chains_per_batch) {
    const int count = std::min(chains_per_batch, chains.last + 1 - first);
    const std::int64_t work = count * std::ssize(strip_.rows());
    pacer.spend(work);
    if (const float wanted = wanted_score(finds); wanted != aimed_at) {
      folds_.aim(folding.finder, wanted, strip_.margin());
      aimed_at = wanted;
    }
    const LaneFolds::Row marks = folds_.mark(std::span(folding.chains).subspan(first, count));
    if (marks == LaneFolds::Row{}) continue;
    for (int lane = 0; lane < lanes; ++lane) {
      if (marks[lane] == 0 || !(strip_.means()[lane] > 0)) continue;
      pacer.spend(work);
      offer_pulses(pair, lane, folding, {first, first + count - 1}, finds);
    }
  }
}

void WindowScreen::offer_pulses(int pair, int lane, const Folding& folding, ChainRange chains, Finds& finds) {
  const auto tolerance_of = [&](float score) { return strip_.margin() * (std::max(score, 1.F) + folding.leverage); };
  const float wanted = wanted_score(finds);
  const std::optional<Pulse> best = folding.finder.find(strip_.window(lane), chains, wanted - tolerance_of(1)).best;
  if (!best) return;
  const Claim claim{best->score(), tolerance_of(best->score())};
  const float ceiling = claim.value + claim.tolerance;
  if (ceiling < wanted) return;
  const WindowPlace place = strip_.place(lane);
  finds.add({Kind::pulse, pair, place.bin, place.window, chains, ceiling >= 1, ceiling, claim});
  const float sure = claim.value - claim.tolerance;
  if (sure > subject_.parameters.pulse_display_thresh) finds.raise_bar(Kind::pulse, sure);
}

}  // namespace mb::cpu
