#pragma once

#include <atomic>
#include <cstdint>
#include <mutex>
#include <optional>
#include <string_view>

#include "formats/progress_bar.hpp"
#include "search/notes.hpp"

namespace mb {

/// All that a run prints. Any thread may use it. Whatever a line quotes, it stays one line of plain text.
class Console {
 public:
  void set_verbosity(int level) { verbosity_ = level; }
  bool shows(int level) const { return level <= verbosity_; }
  /// Leaves room for the vital lines in the 63 KiB of stderr that BOINC keeps. Earlier starts wrote `earlier_bytes`.
  void ration(std::uintmax_t earlier_bytes);

  void note(int level, std::string_view line);
  Notes notes();
  /// A note that is never left out for lack of room.
  void vital(int level, std::string_view line);
  /// The only line that may hold the word by which the server knows an overflow.
  void announce_overflow();
  /// For stdout, as it is.
  void print(std::string_view text);

  void begin_progress(std::string_view label);
  void show_progress(double fraction);
  void end_progress();

 private:
  void write(std::string_view line);

  std::atomic<int> verbosity_ = verbosity::normal;
  std::mutex mutex_;
  std::optional<std::uintmax_t> earlier_bytes_;
  std::uintmax_t bytes_ = 0;
  bool told_of_omission_ = false;
  std::optional<ProgressBar> bar_;
};

}  // namespace mb
