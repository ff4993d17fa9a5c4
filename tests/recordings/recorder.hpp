#pragma once

#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "science/parameters.hpp"

namespace mb::test {

/// 2024-01-31T21:05:00Z.
inline constexpr double sample_start = 1706735100;
inline constexpr double sample_start_jd = 2460341.3784722222;

/// Gaussian, with a mean power of 1.
std::vector<Sample> receiver_noise(std::size_t count, unsigned seed);

/// A carrier `offset` Hz above the tuned frequency, as a receiver's IQ output has it.
Sample carrier(double offset, double drift, double seconds);

/// The samples as a SigMF datatype such as "ci16_be". Integers reach their full scale at 5.
std::string encoded(std::span<const Sample> samples, std::string_view datatype);

/// A plain WAV file of 16 bits; with `frequency`, it has SDR#'s auxi chunk.
std::string wav_file(std::span<const Sample> samples, unsigned rate, unsigned frequency = 0, unsigned channels = 2);
/// Of 32-bit floats.
std::string rf64_file(std::span<const Sample> samples, unsigned rate);

}  // namespace mb::test
