#pragma once

#include <atomic>
#include <future>
#include <vector>

namespace mb {

/// Calls `work(thread, task)` for each task, on whichever of so many threads is free. The caller's is thread 0.
template <class Work>
void share_tasks(std::size_t tasks, std::size_t threads, const Work& work) {
  std::atomic<std::size_t> next = 0;
  const auto take_tasks = [&](std::size_t thread) {
    for (std::size_t task = next++; task < tasks; task = next++) work(thread, task);
  };
  std::vector<std::future<void>> others;
  for (std::size_t thread = 1; thread < threads; ++thread) {
    others.push_back(std::async(std::launch::async, take_tasks, thread));
  }
  take_tasks(0);
  for (std::future<void>& other : others) other.get();
}

}  // namespace mb
