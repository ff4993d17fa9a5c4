#pragma once

#include <filesystem>
#include <string>
#include <string_view>
#include <vector>

namespace mb {

/// A MultiBeam application with its switches.
struct Contender {
  std::string label;
  std::filesystem::path program;
  std::vector<std::string> switches;
};

/// The `multibeam` beside the running program.
std::filesystem::path own_application();

/// "defaults", "SWITCHES" or "PROGRAM SWITCHES". The first two mean `application`. A program's path may be in quotes.
/// Throws InputError if the program is not there.
Contender parse_contender(std::string_view line, const std::filesystem::path& application);

/// What benchMT's BenchCFG file asks for.
struct BenchConfig {
  std::vector<Contender> contenders;
  int repeats = 0;  ///< 0 if it does not say
  std::filesystem::path reference_folder;
  std::vector<std::string> notes;  ///< on the lines passed over
};

/// Applications are looked for in APPS_CPU and APPS_GPU beside the file. Those of the latter run on `device`.
/// Throws InputError.
BenchConfig read_bench_config(const std::filesystem::path& path, int device);

}  // namespace mb
