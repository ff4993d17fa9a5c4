#pragma once

#include <filesystem>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "formats/workunit.hpp"

namespace mb {

/// A workunit to time.
struct Workload {
  std::string name;
  std::string work_class;
  std::string text;                 ///< of its file
  std::filesystem::path reference;  ///< its known result, or empty
};

inline constexpr std::string_view tracking_class = "Arecibo tracking";
inline constexpr std::string_view drifting_class = "Arecibo drifting";
inline constexpr std::string_view fast_class = "Arecibo fast";
inline constexpr std::string_view green_bank_class = "Green Bank";

/// One of the four above, or for another telescope "Other tracking", "Other drifting" or "Other fast".
std::string class_of(const Workunit& workunit);

/// The files named, and the *.wu files of the folders named. References are looked for beside each workunit, in
/// `reference_folders`, and where a benchMT tree keeps them. Throws InputError.
std::vector<Workload> read_jobs(std::span<const std::string> paths,
                                std::span<const std::string> reference_folders = {});

/// A workunit of noise for each class, the same on every computer. `size` is the part of a real workunit's chirp rates
/// that it asks for.
std::vector<Workload> standard_jobs(double size);

/// The classes in the order of their first jobs.
std::vector<std::string> classes_of(std::span<const Workload> jobs);

}  // namespace mb
