#include <fmt/core.h>
#include <xxhash.h>

#include "formats/checkpoint.hpp"
#include "tests/fuzz/fuzz.hpp"

namespace mb {
namespace {

/// That of the stored sample, which is the seed.
constexpr std::uint64_t fingerprint = 0xFEDCBA9876543210;

/// No mutation would get past the checksum, so it is made right.
SearchState parse_with_checksum(std::string_view text) {
  const std::string_view body = text.substr(0, text.rfind("checksum "));
  return parse_checkpoint(fmt::format("{}checksum {:016x}\n", body, XXH3_64bits(body.data(), body.size())),
                          fingerprint);
}

void check_round_trip(const SearchState& state) {
  const std::string text = format_checkpoint(state, fingerprint);
  test::require(format_checkpoint(parse_checkpoint(text, fingerprint), fingerprint) == text, "a state reads back");
}

}  // namespace
}  // namespace mb

extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* bytes, std::size_t size) {
  using namespace mb;
  test::fuzz(
      bytes, size, [](std::string_view text) { return parse_checkpoint(text, fingerprint); }, check_round_trip);
  return test::fuzz(bytes, size, parse_with_checksum, check_round_trip);
}
