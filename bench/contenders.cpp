#include "bench/contenders.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <iomanip>
#include <sstream>

#include "bench/process.hpp"
#include "config/text.hpp"
#include "formats/text.hpp"
#include "science/parameters.hpp"

namespace mb {
namespace fs = std::filesystem;
namespace {

bool is_file(const fs::path& path) {
  std::error_code no_such_name;  // a line of switches may be longer than any file's name
  return fs::is_regular_file(path, no_such_name);
}

void require_program(const fs::path& program) {
  if (!is_file(program)) throw InputError(program.string() + ": no such program; give its path");
}

void use_device(std::vector<std::string>& switches, int device) {
  for (auto word = switches.begin(); word != switches.end();) {
    const bool is_device = *word == "-device" || *word == "--device";
    word = is_device ? switches.erase(word, word + std::min<long>(2, switches.end() - word)) : word + 1;
  }
  switches.insert(switches.begin(), {"-device", std::to_string(device)});
}

}  // namespace

fs::path own_application() { return own_folder() / "multibeam"; }

Contender parse_contender(std::string_view line, const fs::path& application) {
  Contender contender{.label = printable(trimmed(line)), .program = application, .switches = words_of(line)};
  if (contender.switches.empty() || contender.label == "defaults") {
    contender = {"defaults", application};
  } else if (is_file(contender.label)) {
    contender = {contender.label, contender.label};
  } else if (!contender.switches.front().starts_with('-')) {
    std::istringstream stream(contender.label);
    std::string program;
    std::string rest;
    stream >> std::quoted(program, contender.label.starts_with('\'') ? '\'' : '"');
    std::getline(stream, rest);
    contender.program = program == "multibeam" && !is_file(program) ? application : fs::path(program);
    contender.switches = words_of(rest);
  }
  require_program(contender.program);
  return contender;
}

BenchConfig read_bench_config(const fs::path& path, int device) {
  const fs::path tree = fs::absolute(path).parent_path();
  BenchConfig config{.reference_folder = tree / "APPS_REF/REF_RESULTS"};
  for (const std::string& line : split(read_settings_text(path), "\r\n")) {
    const std::vector<std::string> words = words_of(line);
    if (words.empty()) continue;
    const std::string label = printable(fmt::format("{}", fmt::join(words, " ")));
    const auto pass_over = [&](std::string_view why) {
      config.notes.push_back(fmt::format("{}: \"{}\" is passed over: {}", path.string(), label, why));
    };
    const std::vector<std::string> switches(words.begin() + 1, words.end());
    if (words[0] == "mode" && words.size() == 3 && words[1] == "num_repetitions") {
      config.repeats = std::max(0, parse_number<int>(words[2]).value_or(0));
      if (config.repeats == 0) pass_over("it needs a whole number from 1 up");
    } else if (words[0] == "mode") {
      pass_over("it is an option of benchMT's own");
    } else if (is_file(tree / "APPS_CPU" / words[0])) {
      config.contenders.push_back({label, tree / "APPS_CPU" / words[0], switches});
    } else if (is_file(tree / "APPS_GPU" / words[0])) {
      config.contenders.push_back({label, tree / "APPS_GPU" / words[0], switches});
      use_device(config.contenders.back().switches, device);
    } else {
      pass_over("the application is in neither APPS_CPU nor APPS_GPU");
    }
  }
  if (config.contenders.empty()) {
    throw InputError(path.string() + ": no line names an application in APPS_CPU or APPS_GPU beside it");
  }
  return config;
}

}  // namespace mb
