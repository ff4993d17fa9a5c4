#include <fstream>

#include "config/profile.hpp"
#include "config/review.hpp"
#include "config/sources.hpp"
#include "tests/fuzz/fuzz.hpp"
#include "tests/support/folders.hpp"

namespace mb {
namespace {

Choices read_settings_file(std::string_view text) {
  static const test::ScratchFolder folder;
  std::ofstream(folder / "mb_cmdline.txt", std::ios::binary) << text;
  return with_settings_files({}, {.working = folder.path()});
}

void check_choices(const Choices& choices) {
  for (const Choice& choice : choices) {
    test::require(choice.what != nullptr || !choice.problem.empty(), "what is no switch has a problem");
  }
  settle(choices);
  review_choices(choices, {}, [](int, const std::string& line) {
    test::require(line.find('\n') == std::string::npos, "a note is one line");
  });
}

}  // namespace
}  // namespace mb

extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* bytes, std::size_t size) {
  using namespace mb;
  test::fuzz(bytes, size, read_settings_file, check_choices);
  test::fuzz(
      bytes, size, [](std::string_view text) { return parse_device_section(text, 0, "fuzz"); }, check_choices);
  return test::fuzz(bytes, size, parse_profile, [](const Profile& profile) { parse_profile(format_profile(profile)); });
}
