#include "report/survey.hpp"

#include <algorithm>
#include <set>

#include "formats/progress_bar.hpp"

namespace mb {
namespace fs = std::filesystem;
namespace {

constexpr std::string_view result_ending = ".result.sah";

bool named_as_result(const std::string& name) {
  return name == "result.sah" || name.ends_with(result_ending) ||
         (name.starts_with("ref-result.") && name.ends_with(".sah"));
}

std::vector<fs::path> results_below(const fs::path& folder) {
  std::vector<fs::path> files;
  for (const auto& entry : fs::recursive_directory_iterator(folder, fs::directory_options::skip_permission_denied)) {
    if (named_as_result(entry.path().filename())) files.push_back(entry.path());
  }
  std::ranges::sort(files);
  return files;
}

// A result's header is not checked when it is read, and a report divides by these.
void check_result(const ResultFile& result) {
  const auto refuse = [&](const char* cause) { throw InputError(result.path.string() + ": " + cause); };
  if (!(result.parameters.sample_rate > 0)) refuse("its header has no <sample_rate>");
  if (result.parameters.nsamples <= 0) refuse("its header has no <nsamples>");
  for (const Signal& signal : result.findings.logged) {
    if (signal.fft_len <= 0) refuse("a signal has no <fft_len>");
  }
}

}  // namespace

std::vector<fs::path> find_results(std::span<const fs::path> paths) {
  std::vector<fs::path> files;
  std::set<fs::path> seen;
  for (const fs::path& path : paths) {
    const std::vector<fs::path> found = fs::is_directory(path) ? results_below(path) : std::vector{path};
    if (found.empty()) throw InputError(path.string() + ": this folder holds no result.sah or NAME.result.sah");
    for (const fs::path& file : found) {
      if (seen.insert(fs::absolute(file).lexically_normal()).second) files.push_back(file);
    }
  }
  return files;
}

Survey read_survey(std::span<const fs::path> files) {
  Survey survey;
  ProgressBar progress("Reading results");
  for (std::size_t i = 0; i < files.size(); ++i) {
    progress.update(static_cast<double>(i) / files.size());
    try {
      ResultFile result{read_result(files[i]), files[i]};
      check_result(result);
      survey.results.push_back(std::move(result));
    } catch (const InputError& error) {
      survey.unreadable.emplace_back(error.what());
    }
  }
  return survey;
}

std::vector<fs::path> workunit_candidates(const ResultFile& result, std::span<const fs::path> folders) {
  std::string stem = result.path.filename();
  if (stem.ends_with(result_ending)) stem.resize(stem.size() - result_ending.size());
  const std::string name = fs::path(result.name).filename();  // a name must not lead into other folders

  std::vector<fs::path> places(folders.begin(), folders.end());
  places.push_back(result.path.parent_path());
  std::vector<fs::path> candidates;
  for (const fs::path& place : places) {
    for (const std::string& file : {stem + ".wu", name + ".wu", name, stem + ".sah", std::string("work_unit.sah")}) {
      std::error_code unusable;
      if (fs::is_regular_file(place / file, unusable)) candidates.push_back(place / file);
    }
  }
  return candidates;
}

}  // namespace mb
