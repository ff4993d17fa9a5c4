#pragma once

#include <deque>
#include <functional>
#include <vector>

#include "opencl/kernel.hpp"
#include "search/brake.hpp"
#include "system/stopwatch.hpp"

namespace mb {

/// Feeds the device: cuts work into launches of about the target time, keeps the queues short, and sleeps while
/// it waits. NVIDIA's blocking calls spin a whole core, so it polls.
class Pacer {
 public:
  /// Puts one launch on the queue, and sets the event unless that is null.
  using Enqueue = std::function<void(cl::CommandQueue&, cl::Event*)>;

  /// `report` is every kernel's second argument.
  Pacer(Gpu& gpu, cl::Buffer report, Brake& brake);
  Pacer(const Pacer&) = delete;
  Pacer& operator=(const Pacer&) = delete;
  ~Pacer();

  /// With two queues, one fills the gaps that the other's small launches leave.
  int idlest_queue() const;
  cl::CommandQueue& queue(int index) { return lanes_[index].queue; }

  /// Runs so many work-groups in at least `launches` launches. A group does `group_work` of its kernel's unit.
  void run(int queue, Kernel& kernel, std::size_t groups, double group_work = 1, int launches = 1);
  /// The same for a library's launch, which cannot be cut.
  void run_whole(int queue, Pace& pace, double work, const Enqueue& call);
  /// Waits for all launches. Throws DeviceFault if one fails or never ends.
  void drain();
  /// The groups launched since the last call.
  std::uint32_t take_group_count() { return std::exchange(group_count_, 0); }
  /// What a launch aims at; the rest of the target is room for its spread.
  double launch_ms() const { return 0.7 * tuning_.target_ms; }

 private:
  struct Launch {
    cl::Event event;  ///< may be null; then a later launch's tells its end
    Pace* pace;
    double work;
    double expected_ms;
  };
  struct Lane {
    cl::CommandQueue queue;
    std::deque<Launch> launches;
    double backlog_ms = 0;
    double unwatched_ms = 0;  ///< of the last launches, which have no event
  };

  void enqueue(Lane& lane, Pace& pace, double work, const Enqueue& call);
  double backlog_ms() const;
  std::size_t backlog_launches() const;
  void make_room();
  void wait_until(double most_ms, std::size_t most_launches);
  bool retire_finished();
  void learn(const Launch& launch);
  void rest();

  const Tuning& tuning_;
  const Notes& notes_;
  std::size_t compute_units_;
  cl::Buffer report_;
  Brake& brake_;
  std::vector<Lane> lanes_;
  std::uint32_t group_count_ = 0;
  double owed_rest_ms_ = 0;
  Stopwatch since_rest_;
  bool hung_ = false;
};

}  // namespace mb
