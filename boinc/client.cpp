#include "boinc/client.hpp"

#include <app_ipc.h>
#include <boinc_api.h>
#include <error_numbers.h>
#include <unistd.h>

#include <algorithm>
#include <cerrno>
#include <cmath>
#include <csignal>
#include <cstdlib>
#include <pugixml.hpp>

#include "config/vendor.hpp"
#include "formats/text.hpp"

namespace mb {
namespace {

// The client keeps what it detected in coproc_info.xml.
bool client_pairs(const APP_INIT_DATA& data) {
  pugi::xml_document detected;
  detected.load_file((std::filesystem::path(data.boinc_dir) / "coproc_info.xml").c_str());
  return !detected
              .find_node([&](const pugi::xml_node& node) {
                return node.name() == std::string_view("nvidia_opencl") &&
                       node.child("device_num").text().as_int(-1) == data.gpu_device_num &&
                       node.child("opencl_device_index").text().as_int(-1) == data.gpu_opencl_dev_index;
              })
              .empty();
}

std::optional<Assignment> assignment_in(const APP_INIT_DATA& data, std::span<const std::string> arguments) {
  Assignment assignment{data.gpu_type, data.gpu_device_num, data.gpu_opencl_dev_index};
  // benchMT's file has no client version, and assigns nothing.
  if (!assignment.is_gpu() && data.major_version == 0) return std::nullopt;
  // Clients before 7 may name the GPU on the command line only.
  if (assignment.device_number < 0 && (data.major_version < 7 || data.gpu_usage > 0 || assignment.is_gpu()) &&
      arguments.size() >= 2 && arguments[arguments.size() - 2] == "--device") {
    assignment.device_number = parse_number<int>(arguments.back()).value_or(-1);
  }
  assignment.index_confirmed = vendor_of(assignment.gpu_type) == Vendor::nvidia && client_pairs(data);
  if (data.gpu_usage > 0) assignment.tasks_per_gpu = static_cast<int>(std::clamp(1.001 / data.gpu_usage, 1.0, 64.0));
  if (data.ncpus > 1) assignment.threads = static_cast<int>(std::lround(std::min(data.ncpus, 1024.0)));
  return assignment;
}

// The API ends in exit(), whose destructors would pull a driver from under the threads that are still in it.
void skip_destructors_at_exit() {
  on_exit([](int status, void*) { std::_Exit(status); }, nullptr);
}

}  // namespace

bool in_slot() {
  std::error_code unreadable;
  return std::filesystem::exists(INIT_DATA_FILE, unreadable);
}

std::filesystem::path resolve_soft_link(const std::filesystem::path& name) {
  std::error_code unreadable;
  if (!std::filesystem::is_regular_file(name, unreadable)) return name;
  std::string resolved;
  return boinc_resolve_filename_s(name.c_str(), resolved) == 0 ? std::filesystem::path(resolved) : name;
}

Client::Client(std::span<const std::string> arguments) {
  BOINC_OPTIONS options;
  boinc_options_defaults(options);
  options.direct_process_action = 0;
  options.normal_thread_priority = 1;
  boinc_init_options(&options);
  present_ = boinc_is_standalone() == 0;
  if (!in_slot()) return;

  APP_INIT_DATA data;
  boinc_get_init_data(data);
  assignment_ = assignment_in(data, arguments);
  project_folder_ = data.project_dir;
  process_id_ = present_ ? data.client_pid : 0;
  is_parent_ = process_id_ == getppid();
}

Client::Order Client::order() const {
  BOINC_STATUS status{};
  boinc_get_status(&status);
  // The API looks for the client only every ten seconds.
  const bool gone =
      process_id_ > 0 && (is_parent_ ? getppid() != process_id_ : kill(process_id_, 0) != 0 && errno == ESRCH);
  if (status.abort_request != 0) return Order::abort;
  if (status.quit_request != 0 || status.no_heartbeat != 0 || gone) return Order::quit;
  return status.suspended != 0 ? Order::pause : Order::run;
}

void Client::report_progress(double fraction) const { boinc_fraction_done(fraction); }

bool Client::checkpoint_due() const { return boinc_time_to_checkpoint() != 0; }

void Client::checkpoint_done() const { boinc_checkpoint_completed(); }

void Client::finish(int status) const {
  skip_destructors_at_exit();
  boinc_finish(status);
  std::_Exit(status);
}

void Client::postpone(const std::string& reason) const {
  constexpr int delay_seconds = 300;
  constexpr std::size_t longest_reason = 250;
  skip_destructors_at_exit();
  boinc_temporary_exit(delay_seconds, printable(reason).substr(0, longest_reason).c_str(), true);
  std::_Exit(0);
}

void Client::leave(Order order) const { std::_Exit(order == Order::abort ? EXIT_ABORTED_BY_CLIENT : 0); }

}  // namespace mb
