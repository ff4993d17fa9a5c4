#include "search/places.hpp"

#include "science/geometry.hpp"

namespace mb {

void add_every_place(const Subject& subject, int pair, Kind kind, std::vector<Candidate>& candidates) {
  const Pair& searches = subject.plan.pairs[pair];
  if (!is_searched(subject.parameters, searches, kind)) return;
  const Windows windows = windows_of(subject.parameters, searches.fft_length);
  if (kind == Kind::spike || kind == Kind::autocorr) {
    for (int spectrum = 0; spectrum < windows.spectra; ++spectrum) candidates.push_back({kind, pair, spectrum});
    return;
  }
  for (int bin = 1; bin < searches.fft_length; ++bin) {
    for (int window = 0; window < (kind == Kind::gaussian ? 1 : windows.count()); ++window) {
      candidates.push_back({kind, pair, bin, window});
    }
  }
}

}  // namespace mb
