#include "search/brake.hpp"

#include <utility>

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
  obeyed_ = true;
  if (stopped_) throw Stopped();
}

bool Brake::take_sign_of_life() {
  const std::lock_guard lock(mutex_);
  return std::exchange(obeyed_, false) || paused_;
}

}  // namespace mb
