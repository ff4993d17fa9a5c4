#include "tests/recordings/recorder.hpp"

#include <algorithm>
#include <bit>
#include <cmath>
#include <numbers>
#include <random>

namespace mb::test {
namespace {

std::string little_endian(std::uint64_t value, int bytes) {
  std::string result;
  for (int i = 0; i < bytes; ++i) result += static_cast<char>(value >> 8 * i);
  return result;
}

std::string chunk(const std::string& id, const std::string& content) {
  return id + little_endian(content.size(), 4) + content;
}

std::string format_chunk(unsigned tag, unsigned channels, unsigned rate, unsigned bytes) {
  return chunk("fmt ", little_endian(tag, 2) + little_endian(channels, 2) + little_endian(rate, 4) +
                           little_endian(rate * channels * bytes, 4) + little_endian(channels * bytes, 2) +
                           little_endian(8 * bytes, 2));
}

std::uint64_t code_of(float part, char type, int bits) {
  if (type == 'f') return bits == 32 ? std::bit_cast<std::uint32_t>(part) : std::bit_cast<std::uint64_t, double>(part);
  const double half = std::ldexp(1, bits - 1);
  const double level = std::clamp(part / 5.0, -0.99, 0.99) * half;
  return type == 'u' ? std::llround(level + half - 0.5) : std::llround(level);
}

}  // namespace

std::vector<Sample> receiver_noise(std::size_t count, unsigned seed) {
  std::mt19937 random(seed);
  std::normal_distribution<float> part(0, std::sqrt(0.5F));
  std::vector<Sample> samples(count);
  for (Sample& sample : samples) sample = {part(random), part(random)};
  return samples;
}

Sample carrier(double offset, double drift, double seconds) {
  return Sample(std::polar(1.0, 2 * std::numbers::pi * (offset * seconds + drift * seconds * seconds / 2)));
}

std::string encoded(std::span<const Sample> samples, std::string_view datatype) {
  const int bits = std::stoi(std::string(datatype.substr(2)));
  std::string bytes;
  for (const Sample sample : samples) {
    for (const float part : {sample.real(), sample.imag()}) {
      bytes += little_endian(code_of(part, datatype[1], bits), bits / 8);
      if (datatype.ends_with("_be")) std::reverse(bytes.end() - bits / 8, bytes.end());
    }
  }
  return bytes;
}

std::string wav_file(std::span<const Sample> samples, unsigned rate, unsigned frequency, unsigned channels) {
  std::string auxi;
  for (const int word : {2024, 1, 3, 31, 21, 5, 0, 0, 2024, 1, 3, 31, 21, 6, 0, 0}) auxi += little_endian(word, 2);
  auxi += little_endian(frequency, 4) + little_endian(rate, 4) + std::string(124, '\0');
  return chunk("RIFF", "WAVE" + format_chunk(1, channels, rate, 2) + (frequency != 0 ? chunk("auxi", auxi) : "") +
                           chunk("data", encoded(samples, "ci16_le")));
}

std::string rf64_file(std::span<const Sample> samples, unsigned rate) {
  const std::string elsewhere = little_endian(0xFFFFFFFF, 4);
  const std::string data = encoded(samples, "cf32_le");
  const std::string sizes = little_endian(data.size() + 72, 8) + little_endian(data.size(), 8) +
                            little_endian(samples.size(), 8) + little_endian(0, 4);
  return "RF64" + elsewhere + "WAVE" + chunk("ds64", sizes) + format_chunk(3, 2, rate, 4) + "data" + elsewhere + data;
}

}  // namespace mb::test
