#include "search/brake.hpp"

namespace mb {

void Brake::pause(bool paused) {
  const std::lock_guard lock(mutex_);
  paused_ = paused;
  changed_.notify_all();
}

void Brake::stop() {
  const std::lock_guard lock(mutex_);
  stopped_ = true;
  changed_.notify_all();
}

void Brake::obey() {
  std::unique_lock lock(mutex_);
  changed_.wait(lock, [this] { return stopped_ || !paused_; });
  if (stopped_) throw Stopped();
}

}  // namespace mb
