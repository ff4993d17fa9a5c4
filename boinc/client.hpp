#pragma once

#include <filesystem>
#include <optional>
#include <span>
#include <string>

#include "boinc/assignment.hpp"

namespace mb {

/// Whether the working directory is a slot, of BOINC or of benchMT.
bool in_slot();

/// The file that a name in a slot stands for.
std::filesystem::path resolve_soft_link(const std::filesystem::path& name);

/// The BOINC API, in the mode in which it only passes messages on. One thread uses it, and a process has one.
class Client {
 public:
  enum class Order { run, pause, quit, abort };

  /// Locks the working directory, and sends stderr to stderr.txt.
  explicit Client(std::span<const std::string> arguments);

  /// False in a standalone run, and under benchMT.
  bool present() const { return present_; }
  const std::optional<Assignment>& assignment() const { return assignment_; }
  /// Empty without init_data.xml.
  const std::filesystem::path& project_folder() const { return project_folder_; }

  /// The client's death is an order to quit.
  Order order() const;
  void report_progress(double fraction) const;
  /// If true, `checkpoint_done` must follow.
  bool checkpoint_due() const;
  void checkpoint_done() const;

  /// A status other than 0 fails the task for good.
  [[noreturn]] void finish(int status) const;
  /// Has the client try again later, and show the reason as a notice.
  [[noreturn]] void postpone(const std::string& reason) const;
  /// After an order to quit or abort.
  [[noreturn]] void leave(Order order) const;

 private:
  bool present_ = false;
  int process_id_ = 0;
  bool is_parent_ = false;
  std::optional<Assignment> assignment_;
  std::filesystem::path project_folder_;
};

}  // namespace mb
