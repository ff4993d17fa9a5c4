#include "config/profile.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cctype>
#include <map>

#include "config/text.hpp"
#include "config/version.hpp"
#include "formats/files.hpp"
#include "science/parameters.hpp"

namespace mb {
namespace {

constexpr std::string_view file_prefix = "mb_profile";
constexpr std::string_view format_version = "1";

// Drivers pad their names, and editors trim lines.
std::string single_spaced(std::string_view text) { return fmt::format("{}", fmt::join(split(text, " \t\r\n"), " ")); }

}  // namespace

Profile make_profile(const DeviceInfo& device, std::string_view switches) {
  return {single_spaced(device.name), single_spaced(device.driver), std::string(application_version()),
          single_spaced(switches)};
}

std::string format_profile(const Profile& profile) {
  return fmt::format(
      "# Written by mbtool tune. Delete this file to go back to the defaults.\n"
      "format: {}\ndevice: {}\ndriver: {}\napplication: {}\nswitches: {}\n",
      format_version, profile.device, profile.driver, profile.application, profile.switches);
}

Profile parse_profile(std::string_view text) {
  std::map<std::string, std::string> values;
  for (const std::string& line : split(text, "\r\n")) {
    const auto colon = line.find(':');
    if (colon != std::string::npos)
      values[single_spaced(line.substr(0, colon))] = single_spaced(line.substr(colon + 1));
  }
  const auto value = [&](const std::string& key) {
    if (!values.contains(key)) throw InputError(fmt::format("it has no \"{}:\" line", key));
    return values[key];
  };
  if (value("format") != format_version) {
    throw InputError(fmt::format("it has format {}, and this version reads {}", value("format"), format_version));
  }
  return {value("device"), value("driver"), value("application"), value("switches")};
}

std::filesystem::path save_profile(const Profile& profile, const std::filesystem::path& folder) {
  std::string name = profile.device.substr(0, 100);
  std::ranges::replace_if(
      name, [](unsigned char letter) { return std::isalnum(letter) == 0; }, '_');
  std::filesystem::path path = folder / fmt::format("{}_{}.txt", file_prefix, name);
  std::filesystem::create_directories(folder);
  replace_file(path, format_profile(profile));
  return path;
}

std::vector<std::filesystem::path> profiles_in(const std::filesystem::path& folder) {
  return text_files_in(folder, file_prefix);
}

}  // namespace mb
