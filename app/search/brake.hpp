#pragma once

#include <condition_variable>
#include <exception>
#include <mutex>

namespace mb {

/// Thrown through a search that was told to stop.
struct Stopped : std::exception {
  const char* what() const noexcept override { return "the search was stopped"; }
};

/// Lets one thread pause or stop the threads that search.
class Brake {
 public:
  void pause(bool paused);
  void stop();
  /// Called often by whoever does the work: waits while paused, and throws Stopped after `stop`.
  void obey();
  /// Whether anyone has obeyed since the last call, or would have to wait.
  bool take_sign_of_life();

 private:
  std::mutex mutex_;
  std::condition_variable changed_;
  bool paused_ = false;
  bool stopped_ = false;
  bool obeyed_ = false;
};

}  // namespace mb
