#include "config/choices.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cctype>
#include <cmath>

#include "config/text.hpp"
#include "formats/text.hpp"

namespace mb {
namespace {

std::optional<double> number_in(const std::string& word) {
  const std::optional<double> value = parse_number<double>(with_plain_dashes(word));
  return value && std::isfinite(*value) ? value : std::nullopt;
}

bool is_switch(const std::string& word) { return with_plain_dashes(word).starts_with('-') && !number_in(word); }

bool is_file(const std::string& word) {
  std::error_code unreadable;
  return std::filesystem::exists(word, unreadable);
}

std::string name_in(const std::string& word) {
  const std::string plain = with_plain_dashes(word);
  return plain.substr(std::min(plain.find_first_not_of('-'), plain.size()));
}

std::optional<double> value_of(const Switch& what, const std::vector<std::string>& operands) {
  if (operands.size() != (what.operand == Operand::shape ? 3 : 1)) return std::nullopt;
  if (what.operand == Operand::word) {
    std::string word = operands[0];
    std::ranges::transform(word, word.begin(), [](unsigned char letter) { return std::tolower(letter); });
    const std::vector<std::string> words = split(what.operands, "|");
    const auto found = std::ranges::find(words, word);
    return found == words.end() ? std::nullopt : std::optional<double>(found - words.begin());
  }
  double product = 1;
  for (const std::string& operand : operands) {
    const std::optional<double> number = number_in(operand);
    if (!number || (what.operand != Operand::real && *number != std::floor(*number))) return std::nullopt;
    if (what.operand == Operand::shape && *number < 1) return std::nullopt;
    product *= *number;
  }
  return product;
}

std::string expectation(const Switch& what) {
  if (what.operand == Operand::word) return fmt::format("{}", fmt::join(split(what.operands, "|"), " or "));
  if (what.operand == Operand::shape) return "three whole numbers from 1 up";
  const std::string_view kind = what.operand == Operand::whole ? "a whole number" : "a number";
  if (what.high >= unlimited) return fmt::format("{} from {} up", kind, what.low);
  return fmt::format("{} from {} to {}", kind, what.low, what.high);
}

void evaluate(Choice& choice, const std::vector<std::string>& operands) {
  const Switch& what = *choice.what;
  if (what.scope == Scope::never) return;
  if (what.operand == Operand::none) {
    if (operands.empty()) choice.value = what.low;
    if (!operands.empty()) choice.problem = "takes no value, and is ignored";
  } else if (what.operand == Operand::path) {
    if (operands.empty()) choice.problem = "needs a path, and is ignored";
    if (!operands.empty()) choice.path = operands[0];
  } else {
    const std::optional<double> value = value_of(what, operands);
    if (value) choice.value = std::clamp(*value, what.low, what.high);
    if (!value || value != choice.value) choice.problem = "needs " + expectation(what);
  }
}

class Parser {
 public:
  enum class Files { none, existing, any };

  Parser(std::span<const std::string> words, std::string_view source, Files files)
      : rest_(words), source_(source), files_(files) {}

  CommandLine parse() {
    CommandLine line;
    while (!rest_.empty()) {
      const std::string word = take();
      if (word == "--" && files_ == Files::any) {
        while (!rest_.empty()) line.workunits.push_back(take());
      } else if (is_switch(word)) {
        line.choices.push_back(read_switch(word));
      } else if (files_ == Files::any || (files_ == Files::existing && is_file(word))) {
        line.workunits.push_back(word);
      } else {
        line.choices.push_back(choice_of(word, take_operands(rest_.size())));
        line.choices.back().problem = "not a switch, and ignored";
      }
    }
    // A preset gives way to the value that it stands for, wherever that is in the line.
    std::stable_partition(line.choices.begin(), line.choices.end(), [](const Choice& choice) {
      return choice.what != nullptr && choice.what->operand == Operand::none;
    });
    return line;
  }

 private:
  std::string take() {
    const std::string& word = rest_.front();
    rest_ = rest_.subspan(1);
    return word;
  }

  bool is_workunit(const std::string& word) const {
    return files_ != Files::none && !number_in(word) && (word.ends_with(".wu") || is_file(word));
  }

  std::vector<std::string> take_operands(std::size_t most, const Switch* what = nullptr) {
    const auto is_operand = [&](const std::string& word) {
      if (is_switch(word)) return false;
      return (what != nullptr && (what->operand == Operand::path || value_of(*what, {word}))) || !is_workunit(word);
    };
    std::vector<std::string> operands;
    while (operands.size() < most && !rest_.empty() && is_operand(rest_.front())) operands.push_back(take());
    return operands;
  }

  Choice choice_of(std::string text, const std::vector<std::string>& operands) const {
    for (const std::string& operand : operands) text += " " + operand;
    return {.text = std::move(text), .source = std::string(source_)};
  }

  Choice read_switch(const std::string& word) {
    const auto equals = word.find('=');
    std::string name = name_in(word.substr(0, equals));
    if (!rest_.empty() && find_switch(name + " " + rest_.front()) != nullptr) name += " " + take();
    const Switch* what = find_switch(name);
    std::vector<std::string> operands;
    if (equals != std::string::npos) {
      operands.push_back(word.substr(equals + 1));
    } else {
      operands = take_operands(what != nullptr ? split(what->operands, " ").size() : rest_.size(), what);
    }
    Choice choice = choice_of("-" + name, operands);
    choice.what = what;
    if (what == nullptr) {
      choice.problem = fmt::format("unknown, and ignored; the nearest switch is -{}", nearest_switch(name).name);
    } else if (files_ == Files::none && (what->scope == Scope::command_line || what->operand == Operand::path)) {
      choice.what = nullptr;
      choice.problem = "works only on the command line, and is ignored";
    } else {
      evaluate(choice, operands);
    }
    return choice;
  }

  std::span<const std::string> rest_;
  std::string_view source_;
  Files files_;
};

// BOINC cuts <cmdline> at 255 characters, and may then add "--device N".
void note_cut(std::span<const std::string> words, Choices& choices) {
  constexpr std::size_t boinc_limit = 255;
  if (words.size() > 2 && words[words.size() - 2] == "--device") words = words.first(words.size() - 2);
  const std::size_t length = fmt::format("{}", fmt::join(words, " ")).size();
  if (length < 200) return;
  // Doubled spaces and a workunit's own command line change the length, but a cut often leaves half a name.
  const std::string last = name_in(words.back());
  const bool half_a_name = is_switch(words.back()) && find_switch(last) == nullptr &&
                           (last.empty() || nearest_switch(last).name.starts_with(last));
  if (!half_a_name && length != boinc_limit && length != boinc_limit - 1) return;
  if (half_a_name) std::erase_if(choices, [&](const Choice& choice) { return choice.text == "-" + last; });
  choices.push_back({.text = "... " + words.back(),
                     .source = std::string(command_line_source),
                     .problem = "BOINC has cut <cmdline> at 255 characters; put the switches in mb_cmdline.txt"});
}

}  // namespace

Choices parse_switches(std::span<const std::string> words, std::string_view source) {
  return Parser(words, source, Parser::Files::none).parse().choices;
}

CommandLine parse_command_line(std::span<const std::string> arguments, bool in_slot) {
  CommandLine line =
      Parser(arguments, command_line_source, in_slot ? Parser::Files::existing : Parser::Files::any).parse();
  if (line.workunits.empty()) note_cut(arguments, line.choices);
  return line;
}

Settings settle(const Choices& choices, Settings defaults) {
  for (const Choice& choice : choices) {
    if (choice.value) choice.what->field->set(defaults, *choice.value);
    if (!choice.path.empty()) defaults.output = choice.path;
  }
  return defaults;
}

}  // namespace mb
