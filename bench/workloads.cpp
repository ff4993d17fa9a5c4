#include "bench/workloads.hpp"

#include <algorithm>

#include "formats/files.hpp"
#include "science/geometry.hpp"
#include "synthesis/recipe.hpp"

namespace mb {
namespace fs = std::filesystem;
namespace {

std::vector<fs::path> files_in(const fs::path& folder) {
  std::error_code absent;
  std::vector<fs::path> files(fs::directory_iterator(folder, absent), fs::directory_iterator{});
  std::ranges::sort(files);
  return files;
}

// NAME.result.sah, or benchMT's ref-result.APPLICATION.WORKUNIT.sah.
fs::path find_reference(const fs::path& workunit, std::span<const std::string> more_folders) {
  const std::string name = workunit.filename();
  const std::string stem = workunit.extension() == ".wu" ? workunit.stem().string() : name;
  const fs::path beside = fs::absolute(workunit).parent_path();
  std::vector<fs::path> folders{beside};
  folders.insert(folders.end(), more_folders.begin(), more_folders.end());
  folders.push_back(beside / "../APPS_REF/REF_RESULTS");
  for (const fs::path& folder : folders) {
    for (const fs::path& file : files_in(folder)) {
      const std::string found = file.filename();
      const bool ends_right = found.ends_with("." + name + ".sah") || found.ends_with("." + stem + ".sah");
      if (found == stem + ".result.sah" || (found.starts_with("ref-result.") && ends_right)) return file;
    }
  }
  return {};
}

Workload read_job(const fs::path& path, std::span<const std::string> reference_folders) {
  const std::string work_class = class_of(read_workunit(path));
  return {path.filename(), work_class, read_file(path, fs::file_size(path)), find_reference(path, reference_folders)};
}

Parameters green_bank_parameters() {
  Parameters p = standard_parameters(standard_samples, tracking_angle_range / 2);
  p.sample_rate = 3125000.0 / 273;
  p.beam_width = 0.025;
  p.center_freq = 6580;
  p.base = p.center = 6580e6;
  return p;
}

}  // namespace

std::string class_of(const Workunit& workunit) {
  const auto mentions = [&](std::string_view word) { return workunit.header.find(word) != std::string::npos; };
  if (mentions(green_bank_class)) return std::string(green_bank_class);
  const Parameters& p = workunit.parameters;
  const bool slow = p.true_angle_range / duration(p) < p.pot_min_slew;
  return std::string(mentions("Arecibo") ? "Arecibo " : "Other ") + (drifts(p) ? "drifting"
                                                                     : slow    ? "tracking"
                                                                               : "fast");
}

std::vector<Workload> read_jobs(std::span<const std::string> paths, std::span<const std::string> reference_folders) {
  std::vector<Workload> jobs;
  for (const std::string& path : paths) {
    std::vector<fs::path> files{path};
    if (fs::is_directory(path)) {
      files = files_in(path);
      std::erase_if(files, [](const fs::path& file) { return file.extension() != ".wu"; });
      if (files.empty()) throw InputError(path + ": this folder holds no .wu file");
    }
    for (const fs::path& file : files) jobs.push_back(read_job(file, reference_folders));
  }
  return jobs;
}

std::vector<Workload> standard_jobs(double size) {
  const std::vector<Sample> noise = synthesise({.parameters = standard_parameters(standard_samples, 0)});
  std::vector<Workload> jobs;
  const auto add = [&](std::string_view work_class, Parameters parameters) {
    for (ChirpRange& range : parameters.chirps) range.limit *= size;
    const std::string name = "standard " + std::string(work_class);
    jobs.push_back({name, std::string(work_class), format_workunit(name, parameters, noise, 4)});
  };
  add(tracking_class, standard_parameters(standard_samples, tracking_angle_range));
  add(drifting_class, standard_parameters(standard_samples, drifting_angle_range));
  add(fast_class, standard_parameters(standard_samples, fast_angle_range));
  add(green_bank_class, green_bank_parameters());
  return jobs;
}

std::vector<std::string> classes_of(std::span<const Workload> jobs) {
  std::vector<std::string> classes;
  for (const Workload& job : jobs) {
    if (std::ranges::find(classes, job.work_class) == classes.end()) classes.push_back(job.work_class);
  }
  return classes;
}

}  // namespace mb
