#include "search/watchdog.hpp"

#include <future>
#include <thread>

namespace mb {

bool ends_in_time(std::function<void()> work, Brake& brake, double patience) {
  std::packaged_task<void()> task(std::move(work));
  std::future<void> end = task.get_future();
  std::thread(std::move(task)).detach();

  // Counted in ticks: a clock would also run while the whole process is stopped.
  constexpr std::chrono::duration<double> tick(0.25);
  for (double silence = 0; end.wait_for(tick) != std::future_status::ready;) {
    silence = brake.take_sign_of_life() ? 0 : silence + tick.count();
    if (silence < patience) continue;
    brake.stop();
    return false;
  }
  end.get();
  return true;
}

}  // namespace mb
