#include "bench/line.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "config/text.hpp"
#include "formats/text.hpp"
#include "science/parameters.hpp"

namespace mb {
namespace {

bool set_the_same(const Choice& a, const Choice& b) {
  return a.what == b.what || (a.what->field != nullptr && a.what->field == b.what->field);
}

}  // namespace

Line::Line(std::string_view text) {
  for (const Choice& choice : parse_switches(words_of(text), "")) {
    if (!choice.problem.empty()) {
      std::string problem = choice.problem;
      constexpr std::string_view leniency = ", and ignored";  // what the application would do with it
      if (const auto at = problem.find(leniency); at != std::string::npos) problem.erase(at, leniency.size());
      throw InputError(fmt::format("{}: {}", choice.text, problem));
    }
    std::erase_if(choices_, [&](const Choice& earlier) { return set_the_same(earlier, choice); });
    choices_.push_back(choice);
  }
}

Line Line::without(const Line& other) const {
  Line line = *this;
  for (const Choice& theirs : other.choices_) {
    std::erase_if(line.choices_, [&](const Choice& ours) { return set_the_same(ours, theirs); });
  }
  return line;
}

Line Line::with(const Line& other) const {
  Line line = without(other);
  line.choices_.insert(line.choices_.end(), other.choices_.begin(), other.choices_.end());
  return line;
}

std::string Line::text() const {
  std::vector<std::string> texts(choices_.size());
  std::ranges::transform(choices_, texts.begin(), &Choice::text);
  std::ranges::sort(texts);  // so that equal lines have equal texts
  return fmt::format("{}", fmt::join(texts, " "));
}

std::string Line::label() const { return choices_.empty() ? "defaults" : text(); }

std::vector<std::string> Line::words() const { return split(text(), " "); }

std::string Line::objection(std::string_view messages) const {
  for (const std::string& message : split(messages, "\r\n")) {
    if (message.starts_with("Settings from")) continue;
    const std::vector<std::string> words = split(message, " :,;()");
    for (const Choice& choice : choices_) {
      const std::string name = "-" + split(choice.what->name, " ").front();
      if (std::ranges::find(words, name) != words.end()) return printable(message);
    }
  }
  return "";
}

}  // namespace mb
