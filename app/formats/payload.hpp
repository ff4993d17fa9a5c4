#pragma once

#include <cstddef>
#include <cstdint>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

namespace mb {

/// The first `byte_count` bytes that the text between a workunit's data tags stands for. With the tag's `length`,
/// it undoes what editors do to line ends, indentation and trailing spaces. Throws InputError.
std::vector<std::uint8_t> decode_payload(std::string_view text, std::optional<std::size_t> length,
                                         std::size_t byte_count);

/// The text between the data tags.
std::string encode_payload(std::span<const std::uint8_t> bytes);

}  // namespace mb
