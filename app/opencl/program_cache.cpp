#include "opencl/program_cache.hpp"

#include <fmt/core.h>
#include <xxhash.h>

#include "formats/files.hpp"
#include "science/parameters.hpp"

// An entry is the checksum of its key and binary, in hexadecimal, and then the binary. Drivers crash on damaged ones.

namespace mb {
namespace {

constexpr std::size_t checksum_size = 16;
constexpr std::uintmax_t largest_entry = 256 << 20;

std::uint64_t hash_of(std::string_view text, std::uint64_t seed = 0) {
  return XXH3_64bits_withSeed(text.data(), text.size(), seed);
}

std::string checksum_of(std::string_view key, std::string_view binary) {
  return fmt::format("{:016x}", hash_of(binary, hash_of(key)));
}

}  // namespace

std::filesystem::path ProgramCache::path_of(std::string_view key) const {
  // benchMT's --purge_kernels removes files of this pattern.
  return folder_ / fmt::format("MultiBeam_Kernels_{:016x}.clbin", hash_of(key));
}

std::optional<std::string> ProgramCache::load(std::string_view key) const {
  if (!enabled()) return std::nullopt;
  try {
    const std::string entry = read_file(path_of(key), largest_entry);
    std::string binary = entry.substr(std::min(checksum_size, entry.size()));
    if (entry.starts_with(checksum_of(key, binary))) return binary;
    return std::nullopt;
  } catch (const InputError&) {
    return std::nullopt;
  }
}

bool ProgramCache::store(std::string_view key, std::string_view binary) const {
  try {
    std::filesystem::create_directories(folder_);
    replace_file(path_of(key), checksum_of(key, binary).append(binary));
    return true;
  } catch (const std::system_error&) {
    return false;
  }
}

}  // namespace mb
