#include "tests/boinc/offline_client.hpp"

#include <fcntl.h>
#include <fmt/core.h>
#include <gtest/gtest.h>
#include <sched.h>
#include <unistd.h>

#include <csignal>
#include <fstream>

#include "config/text.hpp"
#include "formats/files.hpp"

namespace mb::test {
namespace {

namespace fs = std::filesystem;

std::string run_or_throw(const Command& command) {
  const Outcome outcome = run_process(command);
  if (!outcome.succeeded()) throw std::runtime_error(command.arguments[0] + ": " + outcome.out + outcome.err);
  return outcome.out;
}

void leave_the_network() {
  if (unshare(CLONE_NEWNET) != 0) {
    const std::string user = fmt::format("0 {} 1", geteuid());
    const std::string group = fmt::format("0 {} 1", getegid());
    // The kernel refuses this to a process with threads, and one that was joined may linger for a moment.
    if (!eventually([] { return unshare(CLONE_NEWUSER | CLONE_NEWNET) == 0; }, 2)) {
      throw std::system_error(errno, std::generic_category(), "the client needs a network namespace; run as root");
    }
    std::ofstream("/proc/self/uid_map") << user;
    std::ofstream("/proc/self/setgroups") << "deny";
    std::ofstream("/proc/self/gid_map") << group;
  }
  run_or_throw({{"ip", "link", "set", "lo", "up"}});
}

std::string between(const std::string& text, const std::string& before, const std::string& after) {
  const auto found = text.find(before);
  if (found == std::string::npos) return "";
  const auto start = found + before.size();
  return text.substr(start, text.find(after, start) - start);
}

}  // namespace

OfflineClient::OfflineClient(const std::string& plan_class, const std::vector<Recipe>& recipes, Environment environment)
    : environment_(std::move(environment)) {
  Command lay_out{{"bash", source_folder() / "bench/boinc/lay_out_client.sh", folder(), plan_class}};
  for (const Recipe& recipe : recipes) {
    lay_out.arguments.push_back(folder_ / std::to_string(workunits_.size()));
    replace_file(lay_out.arguments.back(), workunits_.emplace_back(make_workunit(recipe)));
  }
  run_or_throw(lay_out);
  // At BOINC's idle priority, tasks would wait for every other test.
  edit("cc_config.xml", "</options>", "<no_priority_change>1</no_priority_change><ncpus>8</ncpus></options>");
}

Outcome OfflineClient::install(std::string_view options, const fs::path& programs) const {
  Command command{split(options, " "), {}, environment_};
  command.arguments.insert(command.arguments.begin(), {programs / "mbtool", "install", "--boinc-dir", folder()});
  return run_process(command);
}

void OfflineClient::edit(const fs::path& file, const std::string& mark, const std::string& text) const {
  std::string all = contents(folder() / file);
  replace_file(folder() / file, all.replace(all.find(mark), mark.size(), text));
}

void OfflineClient::start(const Environment& more) {
  leave_the_network();
  Command client{{"boinc", "--dir", folder()}, folder(), environment_};
  client.environment.insert(more.begin(), more.end());
  client_ = std::make_unique<Process>(client);
  eventually([&] { return !command("--get_cc_status").empty() || client_->ends_within(0); });
  if (client_->ends_within(0)) throw std::runtime_error("the client has ended: " + kill());
}

std::string OfflineClient::command(std::string_view words) const {
  Command command{split(fmt::format("boinccmd --host 127.0.0.1 --passwd offline {}", words), " "), folder()};
  const Outcome outcome = run_process(command);
  return outcome.succeeded() ? outcome.out : "";
}

std::string OfflineClient::quit() {
  command("--quit");
  return client_->wait().out;
}

std::string OfflineClient::kill() {
  crash();
  const Outcome outcome = client_->wait();
  return outcome.out + outcome.err;
}

void OfflineClient::crash() const { client_->send(SIGKILL); }

std::optional<int> OfflineClient::running_task() const {
  const int descriptor = open((slot() / "boinc_lockfile").c_str(), O_RDONLY | O_CLOEXEC);
  if (descriptor < 0) return std::nullopt;
  struct flock lock {};
  lock.l_type = F_WRLCK;
  const bool held = fcntl(descriptor, F_GETLK, &lock) == 0 && lock.l_type != F_UNLCK;
  close(descriptor);
  return held ? std::optional(lock.l_pid) : std::nullopt;
}

double OfflineClient::fraction_done() const {
  return std::atof(between(command("--get_tasks"), "fraction done: ", "\n").c_str());
}

OfflineClient::Report OfflineClient::report(int task) const {
  constexpr int failed = 3;
  constexpr int uploading = 4;
  const std::string result =
      between(contents(folder() / "client_state.xml"), fmt::format("<name>wu{}_0</name>", task), "</result>");
  const int state = std::atoi(between(result, "<state>", "<").c_str());
  const int exit_status = std::atoi(between(result, "<exit_status>", "<").c_str());
  return {state == uploading && exit_status == 0, state >= failed, exit_status,
          between(result, "<stderr_out>", "</stderr_out>")};
}

void OfflineClient::expect_right_results() {
  for (int task = 1; task <= std::ssize(workunits_); ++task) {
    ASSERT_TRUE(eventually([&] { return report(task).ended; })) << kill();
    EXPECT_TRUE(report(task).succeeded) << report(task).stderr_text;
    EXPECT_TRUE(contents(project() / fmt::format("out{}", task)) == expected_result(workunits_[task - 1])) << task;
    EXPECT_EQ(report(task).stderr_text.find("not-a-real-account-key"), std::string::npos);
  }
}

fs::path make_package(const std::string& generator, const fs::path& folder) {
  run_or_throw({{"cpack", "-G", generator, "-B", folder}, build_folder()});
  for (const auto& entry : fs::directory_iterator(folder)) {
    if (entry.is_regular_file()) return entry.path();
  }
  throw std::runtime_error("cpack made no package");
}

fs::path unpack_archive(const fs::path& folder) {
  run_or_throw({{"tar", "--extract", "--strip-components=1", "--file", make_package("TGZ", folder)}, folder});
  return folder / "bin";
}

}  // namespace mb::test
