#include "tests/search/scene.hpp"

#include <numbers>

#include "science/chirp.hpp"
#include "science/fft.hpp"

namespace mb::test {

Scene::Scene(Parameters of, int length, unsigned seed)
    : parameters(std::move(of)), fft_length(length), random_(seed), powers_(parameters.nsamples) {
  parameters.analysis_fft_lengths = fft_length;
  parameters.max_signals = 1'000'000;
  std::exponential_distribution<float> noise;
  for (float& power : powers_) power = noise(random_);
}

std::vector<float> Scene::bin(int bin) {
  std::vector<float> over_time(spectra());
  for (int s = 0; s < spectra(); ++s) over_time[s] = power(s, bin);
  return over_time;
}

void Scene::set_bin(int bin, std::span<const float> over_time) {
  for (int s = 0; s < spectra(); ++s) power(s, bin) = over_time[s];
}

int Scene::edge_or_any(std::initializer_list<int> edges, int low, int high) {
  return random_below(4) > 0 ? std::data(edges)[random_below(static_cast<int>(edges.size()))]
                             : low + random_below(high - low + 1);
}

Subject Scene::subject() {
  // The two rates are near enough that interference troubles both.
  const Plan plan{0.0731, {{1, fft_length, gaussians, pulses}, {-1, fft_length, gaussians, pulses}}};
  const double rate = plan.chirp_rate(plan.pairs[random_below(2)]);
  const Fft inverse(fft_length, spectra(), Fft::Sign::minus);
  AlignedVector<Sample> bins;
  std::uniform_real_distribution<float> phase(0, 2 * std::numbers::pi_v<float>);
  for (const float power : powers_) bins.push_back(std::polar(std::sqrt(power), phase(random_)));
  AlignedVector<Sample> chirped(bins.size());
  inverse.run(bins.data(), chirped.data());
  std::vector<Sample> samples(chirped.size());
  chirp(chirped, 0, chirp_coefficient(-rate, parameters.sample_rate), samples.data());
  return {parameters, std::move(samples), plan};
}

}  // namespace mb::test
