#pragma once

#include <array>
#include <cstdint>
#include <optional>
#include <string_view>
#include <vector>

namespace mb {

/// In the order of a result file's best signals.
enum class Kind : std::uint8_t { spike, autocorr, gaussian, pulse, triplet };
inline constexpr std::array all_kinds{Kind::spike, Kind::autocorr, Kind::gaussian, Kind::pulse, Kind::triplet};

/// The kind's element name in a result file.
constexpr std::string_view name_of(Kind kind) {
  return std::array{"spike", "autocorr", "gaussian", "pulse", "triplet"}[static_cast<int>(kind)];
}

/// One value for each kind.
template <class T>
struct PerKind : std::array<T, all_kinds.size()> {
  T& operator[](Kind kind) { return this->data()[static_cast<int>(kind)]; }
  const T& operator[](Kind kind) const { return this->data()[static_cast<int>(kind)]; }
};

/// A signal with the fields of a result file. Those that its kind lacks are 0.
struct Signal {
  Kind kind = Kind::spike;
  double peak_power = 0;
  double mean_power = 0;
  double time = 0;  ///< Julian days
  double ra = 0;
  double decl = 0;
  double freq = 0;
  double detection_freq = 0;
  int fft_len = 0;
  double chirp_rate = 0;

  double delay = 0;  // autocorr
  double sigma = 0;  // gaussian
  double chisqr = 0;
  double null_chisqr = 0;
  double max_power = 0;
  double period = 0;  // pulse, triplet
  double snr = 0;     // pulse
  double thresh = 0;
  int len_prof = 0;
  std::vector<std::uint8_t> pot;  // gaussian, pulse

  /// What ranks it among the signals of its kind. Result files don't hold it.
  double score = 0;

  bool operator==(const Signal&) const = default;
};

/// The outcome of a search.
struct Findings {
  std::vector<Signal> logged;
  PerKind<std::optional<Signal>> best{};  ///< all empty after an overflow
  bool overflow = false;

  bool operator==(const Findings&) const = default;
};

}  // namespace mb
