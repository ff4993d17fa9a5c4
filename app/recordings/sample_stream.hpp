#pragma once

#include <cstdint>
#include <filesystem>
#include <optional>
#include <string_view>

#include "recordings/recording.hpp"

namespace mb {

/// How headerless samples are stored: I, then Q.
struct Encoding {
  std::size_t sample_bytes = 0;
  void (*decode)(const char* bytes, std::span<Sample> samples) = nullptr;
};

/// By its name in SigMF ("ci16_le") or in common use ("cs16"). Nothing if it is no complex type.
std::optional<Encoding> find_encoding(std::string_view name);

/// The bytes of a file that are no samples.
struct Framing {
  std::uint64_t header = 0;
  std::uint64_t trailer = 0;
};

/// Throws InputError.
Source open_samples(const std::filesystem::path& path, Encoding encoding, Framing framing = {});

}  // namespace mb
