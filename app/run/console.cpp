#include "run/console.hpp"

#include <cstdio>
#include <string>

#include "formats/text.hpp"

namespace mb {
namespace {

constexpr std::size_t longest_line = 2000;

// The server takes the first of these for an overflow, and the client embeds stderr in XML without escaping it.
std::string harmless(std::string_view line) {
  std::string text = printable(line.substr(0, longest_line));
  for (const std::string_view marker : {"result_overflow", "]]>", "</"}) {
    for (auto at = text.find(marker); at != std::string::npos; at = text.find(marker, at)) {
      text.insert(at + marker.size() / 2, " ");
    }
  }
  return text;
}

}  // namespace

void Console::ration(std::uintmax_t earlier_bytes) {
  const std::lock_guard lock(mutex_);
  earlier_bytes_ = earlier_bytes;
}

void Console::note(int level, std::string_view line) {
  if (!shows(level)) return;
  const std::lock_guard lock(mutex_);
  const bool is_detail = level > verbosity::normal;
  if (!earlier_bytes_ || (is_detail ? *earlier_bytes_ + bytes_ < (16 << 10) : bytes_ < (40 << 10))) {
    write(harmless(line));
  } else if (!told_of_omission_) {
    told_of_omission_ = true;
    write("Further details are left out, because BOINC keeps only 63 KiB of this file.");
  }
}

Notes Console::notes() {
  return [this](int level, const std::string& line) { note(level, line); };
}

void Console::vital(int level, std::string_view line) {
  if (!shows(level)) return;
  const std::lock_guard lock(mutex_);
  write(harmless(line));
}

void Console::announce_overflow() {
  const std::lock_guard lock(mutex_);
  write("SETI@Home Informational message -9 result_overflow");
}

void Console::print(std::string_view text) {
  const std::lock_guard lock(mutex_);
  if (bar_) bar_->clear();
  std::fwrite(text.data(), 1, text.size(), stdout);
  std::fflush(stdout);
}

void Console::begin_progress(std::string_view label) {
  const std::lock_guard lock(mutex_);
  bar_.emplace(label);
}

void Console::show_progress(double fraction) {
  const std::lock_guard lock(mutex_);
  if (bar_) bar_->update(fraction);
}

void Console::end_progress() {
  const std::lock_guard lock(mutex_);
  bar_.reset();
}

void Console::write(std::string_view line) {
  if (bar_) bar_->clear();
  const std::string text = std::string(line) + "\n";
  std::fwrite(text.data(), 1, text.size(), stderr);
  bytes_ += text.size();
}

}  // namespace mb
