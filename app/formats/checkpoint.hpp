#pragma once

#include <cstdint>
#include <string>
#include <string_view>

#include "search/search.hpp"

namespace mb {

inline constexpr std::uintmax_t max_checkpoint_bytes = 128 << 20;

/// A checkpoint that cannot be used. The message says why, as in "the checkpoint is damaged".
struct CheckpointError : InputError {
  enum class Cause : std::uint8_t {
    damaged,  ///< or no checkpoint of ours at all
    foreign,  ///< of another workunit
    newer,    ///< in a later format
  };

  CheckpointError(Cause cause, const std::string& message) : InputError(message), cause(cause) {}

  Cause cause;
};

/// `fingerprint` is Workunit::fingerprint.
std::string format_checkpoint(const SearchState& state, std::uint64_t fingerprint);

/// The state exactly as it was. Throws CheckpointError.
SearchState parse_checkpoint(std::string_view text, std::uint64_t fingerprint);

}  // namespace mb
