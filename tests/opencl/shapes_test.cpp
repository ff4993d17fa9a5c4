#include <gtest/gtest.h>

#include <random>

#include "opencl/fold_shape.hpp"
#include "science/gaussian_bounds.hpp"
#include "science/statistics.hpp"
#include "synthesis/standard.hpp"

namespace mb::test {
namespace {

TEST(FoldShapes, EveryRealWindowFitsEveryCard) {
  for (const Capabilities& card : {Capabilities{32 << 10, 256}, Capabilities{48 << 10, 1024},
                                   Capabilities{64 << 10, 256}, Capabilities{227 << 10, 1024}}) {
    for (const int group : {32, 64, 128, 256}) {
      if (group == 256 && card.local_memory < 48 << 10) continue;
      const std::vector<FoldClass> classes = fold_classes(card, group);
      for (int length = 8; length <= 40960; ++length) {
        const std::optional<FoldShape> found = fold_shape(classes, length);
        ASSERT_TRUE(found.has_value()) << length;
        const FoldShape shape = found.value_or(FoldShape{});
        ASSERT_LE(shape.program.local_bytes(), card.local_memory) << length;
        ASSERT_LE(static_cast<int>(shape.program.group), card.max_group_size) << length;
        ASSERT_LE(shape.width * shape.lanes, static_cast<int>(shape.program.group)) << length;
        ASSERT_GE(static_cast<int>(shape.program.work_words), length / 6 + 1) << length;
        ASSERT_GE(shape.pitch, length);
      }
    }
  }
}

/// Climbs, by random changes, toward the profile that gets logged with the lowest peak.
TEST(GaussianBounds, NoLoggedFitHasALowerPeak) {
  std::mt19937 random(5);
  std::normal_distribution<float> change(0, 0.3F);
  for (const double angle_range : {0.226, 0.42, 1.12}) {
    Parameters parameters = standard_parameters(standard_samples, angle_range);
    parameters.gauss_peak_power_thresh = 1;
    const GaussianModel model(parameters);
    GaussianBounds bounds(model);
    bounds.set_bar(INFINITY);
    const auto lowest_logged_peak = [&](std::vector<float> profile) {
      const float mean = mean_of(profile);
      for (float& power : profile) power /= mean;
      bool gate_set = true;
      float lowest = INFINITY;
      for (const Gaussian& fit : find_gaussians(model, profile, 1, gate_set)) {
        if (fit.logged) lowest = std::min(lowest, fit.peak / fit.floor);
      }
      return lowest;
    };
    std::vector<float> profile(model.length);
    float lowest = INFINITY;
    for (int peak = 5; peak < 50 && std::isinf(lowest); ++peak) {
      for (int i = 0; i < model.length; ++i)
        profile[i] = (i % 2 == 0 ? 0.1F : 1.9F) + peak * model.weights[std::abs(i - 30)];
      lowest = lowest_logged_peak(profile);
    }
    for (int step = 0; step < 20000; ++step) {
      std::vector<float> other = profile;
      for (int i = 0; i < 3; ++i) {
        float& power = other[random() % other.size()];
        power = std::abs(power + change(random));
      }
      const float peak = lowest_logged_peak(other);
      if (peak <= lowest + 0.002F) profile = other;
      lowest = std::min(lowest, peak);
    }
    EXPECT_GE(lowest, bounds.least_peak(1)) << angle_range;
    EXPECT_LT(lowest, 1.6F * bounds.least_peak(1)) << angle_range;
  }
}

}  // namespace
}  // namespace mb::test
