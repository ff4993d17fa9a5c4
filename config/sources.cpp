#include "config/sources.hpp"

#include <fmt/core.h>

#include "config/profile.hpp"
#include "config/text.hpp"
#include "config/vendor.hpp"
#include "science/parameters.hpp"

namespace mb {
namespace {

namespace fs = std::filesystem;

void append(Choices& choices, const Choices& more) { choices.insert(choices.end(), more.begin(), more.end()); }

template <class Parse>
Choices choices_in(const fs::path& file, const SettingsFolders& folders, Parse parse) {
  try {
    return parse(read_settings_text(folders.resolve(file)), file.filename().string());
  } catch (const InputError& error) {
    return {{.problem = fmt::format("Settings ignored: {}", error.what())}};
  }
}

std::string_view device_file_name(Vendor vendor) {
  if (vendor == Vendor::nvidia) return "MultiBeam_NV_config.xml";
  if (vendor == Vendor::amd) return "MultiBeam_ATi_config.xml";
  return vendor == Vendor::intel ? "MultiBeam_iGPU_config.xml" : "";
}

Choices device_file_choices(const DeviceInfo& device, int number, const SettingsFolders& folders) {
  const std::string_view name = device_file_name(vendor_of(device.vendor));
  for (const fs::path& folder : {folders.working, folders.project}) {
    std::error_code unreadable;
    if (name.empty() || folder.empty() || !fs::exists(folder / name, unreadable)) continue;
    return choices_in(folder / name, folders, [number](const std::string& text, const std::string& source) {
      return parse_device_section(text, number, source);
    });
  }
  return {};
}

void require(const std::string& stored, const std::string& present, std::string_view what) {
  if (stored != present) throw InputError(fmt::format("it is for {} {}, not {}", what, stored, present));
}

// Other cards' profiles are worth a note only to a device that has none.
Choices profile_choices(const DeviceInfo& device, const SettingsFolders& folders) {
  const Profile wanted = make_profile(device, "");
  Choices refusals;
  for (const fs::path& folder : {folders.working, folders.project, folders.user}) {
    for (const fs::path& file : profiles_in(folder)) {
      try {
        const Profile profile = parse_profile(read_settings_text(folders.resolve(file)));
        require(profile.device, wanted.device, "the device");
        require(profile.driver, wanted.driver, "driver");
        require(profile.application, wanted.application, "version");
        return parse_switches(words_of(profile.switches), "the tuned profile " + file.string());
      } catch (const InputError& error) {
        refusals.push_back(
            {.problem = fmt::format("The tuned profile {} is ignored: {}", file.string(), error.what())});
      }
    }
  }
  return refusals;
}

}  // namespace

Choices with_settings_files(Choices command_line, const SettingsFolders& folders) {
  std::vector<fs::path> files = text_files_in(folders.working, "mb_cmdline");
  if (files.empty()) files = text_files_in(folders.project, "mb_cmdline");
  for (const fs::path& file : files) {
    append(command_line, choices_in(file, folders, [](const std::string& text, const std::string& source) {
             return parse_switches(words_of(text), source);
           }));
  }
  return command_line;
}

Choices with_device_files(const Choices& general, const DeviceInfo& device, int number,
                          const SettingsFolders& folders) {
  Choices given = general;
  append(given, device_file_choices(device, number, folders));
  Choices all = settle(given).tuning.scale_to_device ? profile_choices(device, folders) : Choices();
  append(all, given);
  return all;
}

}  // namespace mb
