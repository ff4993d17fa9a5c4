#include "opencl/pacer.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <thread>

#include "search/screen.hpp"

namespace mb {
namespace {

using Milliseconds = std::chrono::duration<double, std::milli>;

constexpr std::size_t most_launches = 400;  // NVIDIA's driver spins from about 1,000 on
constexpr double first_sleep_ms = 0.05;
/// An event costs the host more than its launch, so short launches get one only after this much work.
constexpr double ms_between_events = 2;
/// Some drivers compile a kernel at its first launch.
constexpr double first_launch_patience = 20;

}  // namespace

Pacer::Pacer(Gpu& gpu, cl::Buffer report, Brake& brake)
    : tuning_(gpu.tuning),
      notes_(gpu.notes),
      compute_units_(gpu.info.compute_units),
      report_(std::move(report)),
      brake_(brake) {
  const bool overlap = gpu.info.is_gpu && tuning_.two_queues && tuning_.signals_on_gpu && tuning_.duty_percent >= 100;
  for (int i = 0; i < (overlap ? 2 : 1); ++i) {
    lanes_.push_back({cl::CommandQueue(gpu.context, cl::Device(gpu.info.id), CL_QUEUE_PROFILING_ENABLE)});
  }
}

Pacer::~Pacer() {
  try {
    if (!hung_) drain();
  } catch (const Stopped&) {
    hung_ = true;  // perhaps not, but nobody wants to wait and see
  } catch (const std::exception&) {
    // The fault that ended this work has been reported already.
  }
  for (Lane& lane : lanes_) {
    if (hung_) lane.queue() = nullptr;  // releasing it would wait for the launch too
  }
}

int Pacer::idlest_queue() const {
  return static_cast<int>(std::ranges::min_element(lanes_, {}, &Lane::backlog_ms) - lanes_.begin());
}

void Pacer::run(int queue, Kernel& kernel, std::size_t groups, double group_work, int launches) {
  Pace& pace = kernel.pace();
  kernel.handle().setArg(1, report_);
  for (std::size_t first = 0; first < groups;) {
    make_room();
    const double group_ms = pace.ms_per_work * group_work;
    const auto affordable = static_cast<std::size_t>(group_ms > 0 ? std::min(launch_ms() / group_ms, 1e9) : 0);
    const std::size_t most =
        std::min(std::max(affordable, compute_units_), std::max<std::size_t>(groups / launches, 1));
    const std::size_t count = divide_up(groups - first, divide_up(groups - first, most));
    kernel.handle().setArg(0, static_cast<cl_uint>(first));
    enqueue(lanes_[queue], pace, count * group_work, [&](cl::CommandQueue& on, cl::Event* event) {
      on.enqueueNDRangeKernel(kernel.handle(), cl::NullRange, count * kernel.group_size(), kernel.group_size(), nullptr,
                              event);
    });
    group_count_ += count;
    first += count;
    // Without a time to go by, many launches of one group for each compute unit would follow.
    if (group_ms == 0 && groups - first > 4 * count) wait_until(0, 0);
  }
}

void Pacer::run_whole(int queue, Pace& pace, double work, const Enqueue& call) {
  make_room();
  enqueue(lanes_[queue], pace, work, call);
}

void Pacer::enqueue(Lane& lane, Pace& pace, double work, const Enqueue& call) {
  Launch launch{{}, &pace, work, pace.ms_per_work > 0 ? work * pace.ms_per_work : launch_ms() / 8};
  lane.unwatched_ms += launch.expected_ms;
  const bool timed = tuning_.time_every_launch || tuning_.duty_percent < 100 || work > 2 * pace.sampled_work ||
                     lane.unwatched_ms >= std::min(ms_between_events, launch_ms() / 2);
  if (timed) lane.unwatched_ms = 0;
  call(lane.queue, timed ? &launch.event : nullptr);
  lane.backlog_ms += launch.expected_ms;
  lane.launches.push_back(std::move(launch));
}

void Pacer::drain() { wait_until(0, 0); }

double Pacer::backlog_ms() const {
  double sum = 0;
  for (const Lane& lane : lanes_) sum += lane.backlog_ms;
  return sum;
}

std::size_t Pacer::backlog_launches() const {
  std::size_t sum = 0;
  for (const Lane& lane : lanes_) sum += lane.launches.size();
  return sum;
}

void Pacer::make_room() {
  brake_.obey();
  if (tuning_.duty_percent < 100) {
    if (backlog_ms() >= launch_ms() || backlog_launches() >= most_launches) drain();
    if (backlog_launches() == 0) rest();
    return;
  }
  // Enough to keep the device busy through a late wake-up, and little enough to stop soon.
  const double horizon_ms =
      std::clamp(3 * tuning_.target_ms, 8 * tuning_.sleep_quantum_ms, 100 + 8 * tuning_.sleep_quantum_ms);
  if (backlog_ms() > horizon_ms || backlog_launches() >= most_launches) {
    wait_until(0.7 * horizon_ms, most_launches * 3 / 4);
  }
}

void Pacer::wait_until(double most_ms, std::size_t most_left) {
  for (Lane& lane : lanes_) {
    if (!lane.launches.empty() && lane.launches.back().event() == nullptr) {
      lane.queue.enqueueMarkerWithWaitList(nullptr, &lane.launches.back().event);
      lane.launches.back().work = 0;  // the marker's time is not the launch's
      lane.unwatched_ms = 0;
    }
    lane.queue.flush();
  }
  const Stopwatch waited;
  Stopwatch stalled;
  // While more work is queued behind, waking late costs nothing.
  const double longest_sleep_ms = std::clamp(most_ms / 8, tuning_.sleep_quantum_ms, 4 * tuning_.sleep_quantum_ms);
  double sleep_ms = most_left > 0 ? longest_sleep_ms : first_sleep_ms;
  for (;; sleep_ms = std::min(1.5 * sleep_ms, longest_sleep_ms)) {
    if (retire_finished()) stalled = {};
    if (backlog_launches() == 0 || (backlog_ms() <= most_ms && backlog_launches() <= most_left)) break;
    const bool untimed = std::ranges::any_of(lanes_, [](const Lane& lane) {
      return std::ranges::any_of(lane.launches, [](const Launch& launch) { return launch.pace->launches == 0; });
    });
    if (stalled.seconds() > tuning_.hang_seconds * (untimed ? first_launch_patience : 1)) {
      hung_ = true;
      throw DeviceError(fmt::format("a launch has not ended after {:.0f} s", stalled.seconds()));
    }
    brake_.obey();
    tuning_.sleep ? std::this_thread::sleep_for(Milliseconds(sleep_ms)) : std::this_thread::yield();
  }
  if (most_left == 0) notes_(verbosity::waits, fmt::format("Waited {:.2f} ms for the device.", 1e3 * waited.seconds()));
}

bool Pacer::retire_finished() {
  bool any = false;
  for (Lane& lane : lanes_) {
    while (!lane.launches.empty()) {
      const auto watched =
          std::ranges::find_if(lane.launches, [](const Launch& launch) { return launch.event() != nullptr; });
      const cl_int status = watched->event.getInfo<CL_EVENT_COMMAND_EXECUTION_STATUS>();
      if (status < 0) throw DeviceError(fmt::format("a launch failed with OpenCL error {}", status));
      if (status != CL_COMPLETE) break;
      if (watched->work > 0) learn(*watched);
      for (auto ended = watched - lane.launches.begin(); ended >= 0; --ended) {
        lane.backlog_ms -= lane.launches.front().expected_ms;
        lane.launches.pop_front();
      }
      any = true;
    }
    if (lane.launches.empty()) lane.backlog_ms = 0;
  }
  return any;
}

void Pacer::learn(const Launch& launch) {
  const cl_ulong start = launch.event.getProfilingInfo<CL_PROFILING_COMMAND_START>();
  const cl_ulong end = launch.event.getProfilingInfo<CL_PROFILING_COMMAND_END>();
  const double ms = std::clamp(static_cast<double>(static_cast<cl_long>(end - start)) * 1e-6, 1e-3, 1e4);
  Pace& pace = *launch.pace;
  pace.total_ms += ms;
  pace.longest_ms = std::max(pace.longest_ms, ms);
  ++pace.launches;
  owed_rest_ms_ += ms * 100 / tuning_.duty_percent;
  // A small launch leaves most of the device idle, and says little about a large one.
  if (2 * launch.work < pace.sampled_work && ms < launch_ms()) return;
  const double measured = ms / launch.work;
  const bool comparable = launch.work < 2 * pace.sampled_work;
  pace.ms_per_work = comparable ? std::max(measured, 0.75 * pace.ms_per_work) : measured;
  pace.sampled_work = launch.work;
}

void Pacer::rest() {
  // Every millisecond of work has added its whole cycle to the debt, and time that passes pays it.
  const auto pay = [this] { owed_rest_ms_ -= 1e3 * std::exchange(since_rest_, {}).seconds(); };
  for (pay(); owed_rest_ms_ > 0; pay()) {
    std::this_thread::sleep_for(Milliseconds(std::min(owed_rest_ms_, 50.0)));
    brake_.obey();
  }
  owed_rest_ms_ = std::max(owed_rest_ms_, -tuning_.target_ms);
}

}  // namespace mb
