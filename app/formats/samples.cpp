#include "formats/samples.hpp"

#include <algorithm>
#include <array>
#include <cmath>

namespace mb {
namespace {

/// The bytes of each pair are stored swapped.
constexpr std::size_t stored_at(std::size_t byte) { return byte ^ 1; }

float value_of(unsigned code, int bits) {
  constexpr std::array four_levels{-3.335875F, -1.0F, 1.0F, 3.335875F};
  return bits == 2 ? (code == 0 ? -1.0F : 1.0F) : bits == 4 ? four_levels[code] : static_cast<float>(code) - 7.5F;
}

template <int Bits>
std::vector<Sample> unpack_small(std::span<const std::uint8_t> bytes) {
  constexpr int a_byte = 8 / Bits;
  constexpr unsigned mask = (1 << Bits / 2) - 1;
  std::array<std::array<Sample, a_byte>, 256> table;
  for (unsigned byte = 0; byte < table.size(); ++byte) {
    for (int i = 0; i < a_byte; ++i) {
      const unsigned code = byte >> i * Bits;
      table[byte][i] = {value_of(code >> Bits / 2 & mask, Bits), value_of(code & mask, Bits)};
    }
  }
  std::vector<Sample> samples(bytes.size() * a_byte);
  for (std::size_t i = 0; i < bytes.size(); ++i) std::ranges::copy(table[bytes[stored_at(i)]], &samples[i * a_byte]);
  return samples;
}

/// In standard deviations of one part.
double best_step(int bits) { return bits <= 4 ? 0.9816 : bits == 8 ? 0.3352 : 0.0308; }

}  // namespace

std::vector<Sample> unpack_samples(std::span<const std::uint8_t> bytes, int bits) {
  if (bits == 2) return unpack_small<2>(bytes);
  if (bits == 4) return unpack_small<4>(bytes);
  if (bits == 8) return unpack_small<8>(bytes);
  const auto part = [&](std::size_t i) -> float { return static_cast<std::int8_t>(bytes[stored_at(i)]); };
  std::vector<Sample> samples(bytes.size() / 2);
  for (std::size_t i = 0; i < samples.size(); ++i) samples[i] = {part(2 * i), part(2 * i + 1)};
  return samples;
}

std::vector<std::uint8_t> pack_samples(std::span<const Sample> samples, int bits) {
  double power = 0;
  for (const Sample sample : samples) power += std::norm(std::complex<double>(sample));
  const double scale = power > 0 ? 1 / (best_step(bits) * std::sqrt(power / 2 / samples.size())) : 0;
  const int levels = 1 << bits / 2;
  // Signed bytes have a level at 0, where the smaller codes have a boundary.
  const double middle = levels / 2.0 + (bits == 16 ? 0.5 : 0);
  const auto code = [&](float part) {
    return static_cast<int>(std::min(levels - 1.0, std::max(0.0, part * scale + middle)));
  };

  std::vector<std::uint8_t> bytes(samples.size() * bits / 8);
  for (std::size_t i = 0; i < samples.size(); ++i) {
    const int real = code(samples[i].real());
    const int imag = code(samples[i].imag());
    if (bits == 16) {
      bytes[stored_at(2 * i)] = real - levels / 2;
      bytes[stored_at(2 * i + 1)] = imag - levels / 2;
    } else {
      bytes[stored_at(i * bits / 8)] |= (real << bits / 2 | imag) << (i * bits % 8);
    }
  }
  return bytes;
}

}  // namespace mb
