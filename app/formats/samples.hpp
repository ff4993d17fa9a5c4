#pragma once

#include <cstdint>
#include <span>
#include <vector>

#include "science/parameters.hpp"

namespace mb {

/// `bits` is a complex sample's size: 2, 4, 8 or 16. There must be an even number of bytes.
std::vector<Sample> unpack_samples(std::span<const std::uint8_t> bytes, int bits);

/// Quantises with the steps that lose least of noise as strong as these samples. They must fill pairs of bytes.
std::vector<std::uint8_t> pack_samples(std::span<const Sample> samples, int bits);

}  // namespace mb
