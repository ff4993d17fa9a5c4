#include "opencl/canaries.hpp"

#include <algorithm>
#include <random>
#include <tuple>

namespace mb {
namespace {

constexpr int cheap_samples = 1 << 16;
constexpr const char* check_name = "canary check";

}  // namespace

Canaries::Canaries(const std::map<int, DecoyShape>& shapes, std::uint64_t seed) {
  std::mt19937_64 random(seed);
  PerKind<bool> covered{};
  while (true) {
    const DecoyShape* best = nullptr;
    std::tuple<int, int, std::uint64_t> best_merit;
    for (const auto& entry : shapes) {
      const DecoyShape& shape = entry.second;
      const auto is_new = [&](Kind kind) { return shape.searched[kind] && !covered[kind]; };
      const int news = static_cast<int>(std::ranges::count_if(all_kinds, is_new));
      const std::tuple merit(news, -std::max(shape.nsamples(), cheap_samples), random());
      if (news == 0 || (best != nullptr && merit < best_merit)) continue;
      best = &shape;
      best_merit = merit;
    }
    if (best == nullptr) return;
    for (const Kind kind : all_kinds) covered[kind] |= best->searched[kind];
    making_.push_back(std::async(std::launch::async, [shape = *best, own = random()] { return Decoy(shape, own); }));
  }
}

void Canaries::open(const Gpu& gpu, Precision precision, FftSource fft, Brake& brake) {
  for (std::future<Decoy>& decoy : making_) {
    trials_.emplace_back(std::async(std::launch::async, [&gpu, &decoy, precision, fft, &brake] {
      auto trial = std::make_unique<Trial>(gpu, decoy.get(), precision, fft, brake);
      // The first run allocates, which takes several times as long as the run. Now the first slab hides that.
      if (!trial->uses_clfft()) trial->run(check_name);
      return trial;
    }));
  }
}

void Canaries::check() {
  // Side by side, as nearly all of their time is waiting. clFFT is kept to one thread at a time.
  std::vector<std::future<Decoy::Marks>> runs;
  for (const auto& opening : trials_) {
    Trial& trial = *opening.get();
    const std::launch policy = runs.empty() || trial.uses_clfft() ? std::launch::deferred : std::launch::async;
    runs.push_back(std::async(policy, [&trial] { return trial.run(check_name); }));
  }
  for (std::future<Decoy::Marks>& run : runs) run.get();
}

}  // namespace mb
