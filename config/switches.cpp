#include "config/switches.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <cctype>
#include <limits>
#include <numeric>
#include <type_traits>
#include <vector>

#include "config/text.hpp"

namespace mb {
namespace {

template <auto member, class S>
auto& member_of(S& settings) {
  if constexpr (std::is_invocable_v<decltype(member), Tuning&>) {
    return settings.tuning.*member;
  } else {
    return settings.*member;
  }
}

template <auto member>
constexpr Field field{[](const Settings& settings) { return static_cast<double>(member_of<member>(settings)); },
                      [](Settings& settings, double value) {
                        auto& target = member_of<member>(settings);
                        target = static_cast<std::remove_reference_t<decltype(target)>>(value);
                      }};

template <auto member>
constexpr Switch flag(std::string_view name, double value, Scope scope, std::string_view help,
                      std::string_view alias = {}) {
  return {name, Operand::none, "", value, value, &field<member>, scope, help, alias};
}

template <auto member>
constexpr Switch whole(std::string_view name, double low, double high, Scope scope, std::string_view help,
                       std::string_view alias = {}) {
  return {name, Operand::whole, "N", low, high, &field<member>, scope, help, alias};
}

template <auto member>
constexpr Switch real(std::string_view name, double low, double high, Scope scope, std::string_view help) {
  return {name, Operand::real, "F", low, high, &field<member>, scope, help};
}

template <auto member>
constexpr Switch word(std::string_view name, std::string_view words, std::string_view help) {
  const auto last = static_cast<double>(std::ranges::count(words, '|'));
  return {name, Operand::word, words, 0, last, &field<member>, Scope::opencl, help};
}

template <auto member>
constexpr Switch shape(std::string_view name, std::string_view help) {
  return {name, Operand::shape, "X Y Z", 1, unlimited, &field<member>, Scope::opencl, help};
}

constexpr Switch idle(std::string_view name, std::string_view operands, std::string_view reason,
                      std::string_view alias = {}) {
  return {name, operands.empty() ? Operand::none : Operand::real, operands, 0, 0, nullptr, Scope::never, reason, alias};
}

constexpr std::array general{
    Switch{"o", Operand::path, "PATH", 0, 0, nullptr, Scope::standalone,
           "The result file, or a folder for the results.", "output"},
    real<&Settings::checkpoint_seconds>("checkpoint_period", 0, 86400, Scope::standalone,
                                        "Seconds between checkpoints."),
    whole<&Settings::verbosity>("v", 0, 8, Scope::always,
                                "How much goes to stderr: 0 only trouble; 1 device, settings, signals and counts; 2 "
                                "each new best signal; 6 waits; 7 FFT set-up; 8 launch shapes."),
    flag<&Settings::verbosity>("verbose", 2, Scope::always, "The same as -v 2."),
    flag<&Settings::profile>("profile", true, Scope::always, "Print the time of each stage."),
    flag<&Settings::list_devices>("list_devices", true, Scope::command_line, "List the OpenCL devices by number."),
    flag<&Settings::self_test>("selftest", true, Scope::command_line,
                               "Test the device on known signals, and print a table for a bug report."),
    real<&Settings::stress_seconds>("stress", 0, 604800, Scope::command_line,
                                    "A -selftest that then keeps the device busy for so many seconds."),
    flag<&Settings::version>("version", true, Scope::command_line, "Print the version."),
    flag<&Settings::help>("help", true, Scope::command_line, "Print the switches.", "h"),
};

constexpr std::array engine{
    whole<&Settings::device>("device", 0, unlimited, Scope::opencl,
                             "The OpenCL device, as -list_devices numbers them. Otherwise the first GPU is taken, or "
                             "the CPU engine if there is none. BOINC's choice overrides it."),
    flag<&Settings::cpu>("cpu", true, Scope::always, "Use the CPU engine. BOINC's choice overrides it."),
    whole<&Settings::threads>("nthreads", 1, 1024, Scope::cpu,
                              "Threads of the CPU engine. Otherwise one for each CPU, or what BOINC gave the task."),
    flag<&Tuning::signals_on_gpu>("sog", true, Scope::opencl,
                                  "Signals on GPU: read candidates back once a slab. This is the default."),
    flag<&Tuning::signals_on_gpu>("no_sog", false, Scope::opencl,
                                  "Read candidates back after each batch: slower, with a shorter queue."),
    word<&Tuning::fft>("fft", "fused|clfft", "The source of the spectra: our fused kernels, or the clFFT library."),
    word<&Tuning::precision>("precision", "half|mixed|full",
                             "The lowest precision that screening may use. Reported values are always exact."),
    flag<&Tuning::portable>("portable", true, Scope::opencl, "Use only what every OpenCL 1.2 card has."),
    flag<&Settings::caching>("no_caching", false, Scope::opencl, "Neither read nor store compiled kernels."),
};

constexpr std::array tuning{
    whole<&Tuning::buffer_mib>("sbs", 16, 65536, Scope::opencl,
                               "MiB in the largest GPU buffer, which sets the size of a batch."),
    real<&Tuning::target_ms>("tt", 0.5, 2000, Scope::opencl,
                             "Milliseconds that one launch should take. Lower is smoother for a desktop."),
    flag<&Tuning::target_ms>("high_perf", 60, Scope::opencl,
                             "For a card without a screen: -tt 60, unless -tt is given."),
    flag<&Tuning::target_ms>("low_perf", 4, Scope::opencl, "For a card with a screen: -tt 4, unless -tt is given."),
    whole<&Tuning::duty_percent>("gpu_duty", 1, 100, Scope::opencl, "Percent of the time for which the GPU is busy."),
    whole<&Tuning::pulse_launches>("period_iterations_num", 1, 10000, Scope::opencl,
                                   "The fewest pieces into which the longest pulse launch is cut.",
                                   "period_iteration_num"),
    whole<&Tuning::pulse_group_size>("pref_wg_size", 1, unlimited, Scope::opencl,
                                     "Work-group size of the pulse kernels."),
    whole<&Tuning::pulse_groups_per_unit>("pref_wg_num_per_cu", 1, 1024, Scope::opencl,
                                          "Work-groups of the pulse kernels for each compute unit."),
    shape<&Tuning::triplet_group_size>("tune 1", "Work-group size of the triplet kernel, as the product of the three."),
    shape<&Tuning::gaussian_group_size>("tune 2", "Work-group size of the Gaussian kernel, likewise."),
    flag<&Tuning::scale_to_device>("no_defaults_scaling", false, Scope::opencl,
                                   "Neither fit the defaults to the device nor read its tuned profile."),
};

constexpr std::array sharing{
    flag<&Tuning::sleep>("use_sleep", true, Scope::opencl, "Sleep while the GPU works. This is the default."),
    flag<&Tuning::sleep>("no_use_sleep", false, Scope::opencl, "Poll without sleeping, which keeps a CPU busy."),
    real<&Tuning::sleep_quantum_ms>(
        "sleep_quantum", 0.05, 100, Scope::opencl,
        "Milliseconds between two looks at the GPU, or up to four times that with work queued."),
    flag<&Settings::high_priority>("hp", true, Scope::always, "Raise the process's priority, if the system allows."),
    flag<&Settings::cpu_lock>("cpu_lock", true, Scope::opencl, "Pin each task to a CPU that no other task has taken."),
    flag<&Settings::cpu_lock>("no_cpu_lock", false, Scope::opencl, "Pin nothing. This is the default."),
    whole<&Settings::fixed_cpu>("cpu_lock_fixed_cpu", 0, 1023, Scope::opencl, "Pin every task to this CPU."),
    whole<&Settings::total_instances>("total_GPU_instances_num", 1, 1024, Scope::opencl,
                                      "With -cpu_lock: the number of tasks to spread evenly over the CPUs."),
    whole<&Tuning::instances>("instances_per_device", 1, 64, Scope::opencl,
                              "Tasks that share the card's memory. BOINC supplies the default."),
    flag<&Settings::gpu_lock>("gpu_lock", true, Scope::opencl,
                              "Wait while -instances_per_device tasks with this switch use the card."),
};

constexpr std::string_view fft_reason = "The FFT's shape follows from the device.";
constexpr std::array inherited{
    idle("spike_fft_thresh", "N", "One method searches for spikes at all lengths."),
    idle("oclfft_tune_gr", "N", fft_reason, "global_radix"),
    idle("oclfft_tune_lr", "N", fft_reason, "local_radix"),
    idle("oclfft_tune_wg", "N", fft_reason, "workgroup_size"),
    idle("oclfft_tune_ls", "N", fft_reason, "max_local_size"),
    idle("oclfft_tune_bn", "N", fft_reason, "localmem_banks"),
    idle("oclfft_tune_cw", "N", fft_reason, "localmem_coalesce_width"),
    idle("tune", "K X Y Z", "Only kernels 1 and 2 take a shape."),
    idle("use_sleep_ex", "N", "Sleeping is the default, and has no levels."),
    idle("sleep_margin", "F", "Waits are polled, not predicted."),
    idle("high_prec_timer", "", "The system's timer is fine enough as it is."),
    idle("standalone", "", "A run without a BOINC client is recognised by itself."),
    idle("nographics", "", "There are no graphics."),
};

constexpr std::array groups{
    SwitchGroup{"General", general},
    SwitchGroup{"Device and engine", engine},
    SwitchGroup{"GPU tuning", tuning},
    SwitchGroup{"Sharing the computer", sharing},
    SwitchGroup{"Accepted, with no effect here", inherited},
};

bool same_letter(char a, char b) {
  const auto plain = [](unsigned char letter) { return letter == '-' ? '_' : std::tolower(letter); };
  return plain(a) == plain(b);
}

int edit_distance(std::string_view from, std::string_view to) {
  std::vector<int> row(to.size() + 1);
  std::iota(row.begin(), row.end(), 0);
  for (const char letter : from) {
    int diagonal = row[0]++;
    for (std::size_t i = 1; i < row.size(); ++i) {
      const int replaced = diagonal + (same_letter(letter, to[i - 1]) ? 0 : 1);
      diagonal = row[i];
      row[i] = std::min({replaced, row[i] + 1, row[i - 1] + 1});
    }
  }
  return row.back();
}

}  // namespace

std::span<const SwitchGroup> switch_groups() { return groups; }

const Switch* find_switch(std::string_view name) {
  if (name.empty()) return nullptr;
  for (const SwitchGroup& group : groups) {
    for (const Switch& what : group.switches) {
      if (std::ranges::equal(name, what.name, same_letter) || std::ranges::equal(name, what.alias, same_letter)) {
        return &what;
      }
    }
  }
  return nullptr;
}

const Switch& nearest_switch(std::string_view name) {
  name = name.substr(0, 64);
  const Switch* nearest = general.data();
  double least = std::numeric_limits<double>::infinity();
  for (const SwitchGroup& group : groups) {
    for (const Switch& what : group.switches) {
      // Relative to the length, or the shortest names would be near to everything.
      const double distance = edit_distance(name, what.name) / static_cast<double>(name.size() + what.name.size());
      if (distance >= least) continue;
      least = distance;
      nearest = &what;
    }
  }
  return *nearest;
}

std::string format_value(const Switch& what, double value) {
  if (what.operand == Operand::word) return split(what.operands, "|").at(static_cast<std::size_t>(value));
  return value < what.low ? "automatic" : fmt::format("{}", value);
}

}  // namespace mb
