#include "cpu/cpu_engine.hpp"

#include <fmt/core.h>

#include <atomic>
#include <future>

#include "science/autocorrelations.hpp"
#include "science/gaussians.hpp"
#include "science/geometry.hpp"
#include "science/spectra.hpp"
#include "science/triplets.hpp"

namespace mb {
namespace {

constexpr float margin = 1e-3F;

/// Screens pairs on one thread.
class PairScreen {
 public:
  PairScreen(const Subject& subject, Brake& brake)
      : subject_(subject), brake_(brake), spectra_(subject.samples, subject.parameters.sample_rate) {}

  void screen(int index, const Bars& bars, std::vector<Candidate>& out) {
    const Parameters& parameters = subject_.parameters;
    const Pair& pair = subject_.plan.pairs[index];
    const int length = pair.fft_length;
    spectra_.select(subject_.plan.chirp_rate(pair), length);
    const auto offer = [&](Kind kind, int line, int window, float score, double threshold) {
      const float ceiling = score + margin * std::max(std::abs(score), 1.F);
      if (ceiling >= bars[kind] || ceiling >= threshold) {
        out.push_back({kind, index, line, window, {}, ceiling >= threshold, ceiling});
      }
    };
    for (int s = 0; s < spectra_.count(); ++s) {
      if (searches_spikes(parameters, length)) {
        for (const Peak& peak : find_spikes(spectra_.powers(s), 1)) {
          offer(Kind::spike, s, 0, peak.power, parameters.spike_thresh);
        }
      }
      if (searches_autocorrelations(parameters, length)) {
        if (!autocorrelations_) autocorrelations_.emplace(length);
        for (const Peak& peak : autocorrelations_->find(spectra_.powers(s), 1)) {
          offer(Kind::autocorr, s, 0, peak.power, parameters.autocorr_thresh);
        }
      }
    }
    if (pair.gaussians) {
      GaussianModel model(parameters);
      for (float* cut : {&model.power_thresh, &model.gate, &model.peak_thresh, &model.null_thresh}) *cut *= 1 - margin;
      model.chisqr_thresh *= 1 + margin;
      const GaussianModel exact(parameters);
      const std::vector<float> sums = sum_over_time(spectra_.powers(0, spectra_.count()), length, model.length);
      for (int bin = 1; bin < length; ++bin) {
        bool gate_set = true;
        const std::vector<float> profile = gaussian_profile(sums, length, bin);
        for (const Gaussian& fit : find_gaussians(model, profile, spectra_.count() / model.length, gate_set)) {
          const auto ceiling =
              static_cast<float>(exact.score(fit.chisqr * (1 - margin), fit.null_chisqr * (1 + margin)));
          if (fit.logged || ceiling >= bars[Kind::gaussian]) {
            out.push_back({Kind::gaussian, index, bin, 0, {}, fit.logged, ceiling});
          }
        }
      }
    }
    const bool triplets = searches_triplets(parameters, length);
    if (!triplets && !pair.pulses) return;
    const Windows windows = windows_of(parameters, length);
    const PulseFinder finder(parameters, pair.pulses ? windows.length : 16);
    for (int bin = 1; bin < length; ++bin) {
      brake_.obey();
      const std::vector<float> series = spectra_.bin_over_time(bin, 0, windows.spectra);
      for (int w = 0; w < windows.count(); ++w) {
        const auto window = std::span(series).subspan(windows.start(w), windows.length);
        if (triplets && !find_triplets(window, parameters.triplet_thresh * (1 - margin), 1).empty()) {
          out.push_back({Kind::triplet, index, bin, w});
        }
        if (!pair.pulses) continue;
        const WindowPulses found = finder.find(window, {}, std::min(bars[Kind::pulse], 1.F) - margin);
        if (found.best) offer(Kind::pulse, bin, w, found.best->score(), 1);
      }
    }
  }

 private:
  const Subject& subject_;
  Brake& brake_;
  Spectra spectra_;
  std::optional<AutocorrelationFinder> autocorrelations_;
};

class CpuScreen : public Screen {
 public:
  CpuScreen(const Subject& subject, int threads, Brake& brake) {
    for (int i = 0; i < threads; ++i) workers_.emplace_back(subject, brake);
  }

  Screening screen(Slab slab, const Bars& bars) override {
    std::atomic<int> next = slab.first;
    std::vector<std::future<std::vector<Candidate>>> shares;
    for (PairScreen& worker : workers_) {
      shares.push_back(std::async(std::launch::async, [&] {
        std::vector<Candidate> found;
        for (int pair = next++; pair < slab.end; pair = next++) worker.screen(pair, bars, found);
        return found;
      }));
    }
    Screening screening{.bars = bars};
    for (auto& share : shares) std::ranges::copy(share.get(), std::back_inserter(screening.candidates));
    return screening;
  }

 private:
  std::vector<PairScreen> workers_;
};

class CpuEngine : public Engine {
 public:
  explicit CpuEngine(int threads) : threads_(threads) {}

  std::string name() const override { return fmt::format("CPU, {} thread{}", threads_, threads_ == 1 ? "" : "s"); }
  std::string features() const override { return "FFTW"; }
  std::unique_ptr<Screen> open(const Subject& subject, Caution /*caution*/, Brake& brake) override {
    return std::make_unique<CpuScreen>(subject, threads_, brake);
  }

 private:
  int threads_;
};

}  // namespace

std::unique_ptr<Engine> make_cpu_engine(int threads) { return std::make_unique<CpuEngine>(threads); }

}  // namespace mb
