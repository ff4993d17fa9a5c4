#pragma once

#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "tests/app/harness.hpp"

namespace mb::test {

/// A BOINC data directory with one project, whose tasks are numbered from 1, and the real client to run in it.
class OfflineClient {
 public:
  struct Report {
    bool succeeded = false;
    bool ended = false;
    int exit_status = 0;
    std::string stderr_text;
  };

  /// An empty plan class makes CPU tasks.
  OfflineClient(const std::string& plan_class, const std::vector<Recipe>& recipes, Environment environment);

  std::filesystem::path folder() const { return folder_ / "boinc"; }
  std::filesystem::path project() const { return folder() / "projects/127.0.0.1_sah"; }
  std::filesystem::path slot() const { return folder() / "slots/0"; }

  /// `mbtool install` with these further words.
  Outcome install(std::string_view options = "", const std::filesystem::path& programs = build_folder()) const;
  /// Puts `text` in the place of `mark` in a file of the data directory.
  void edit(const std::filesystem::path& file, const std::string& mark, const std::string& text) const;

  /// First moves this process into a network namespace that has only loopback, or throws.
  void start(const Environment& more = {});
  /// The output of boinccmd.
  std::string command(std::string_view words) const;
  /// Each returns the client's log.
  std::string quit();
  std::string kill();
  /// Kills the client alone, and leaves its tasks running.
  void crash() const;

  /// The process that holds the first slot.
  std::optional<int> running_task() const;
  /// Of the first task, as the client knows it.
  double fraction_done() const;
  Report report(int task) const;
  /// Waits for all tasks, and expects of each the bytes of an undisturbed run.
  void expect_right_results();

 private:
  ScratchFolder folder_;
  std::vector<std::string> workunits_;
  Environment environment_;
  std::unique_ptr<Process> client_;
};

/// Builds a package in `folder` and returns its path. `generator` is CPack's.
std::filesystem::path make_package(const std::string& generator, const std::filesystem::path& folder);
/// Builds the archive and unpacks it in `folder`. Returns the folder of its programs.
std::filesystem::path unpack_archive(const std::filesystem::path& folder);

}  // namespace mb::test
