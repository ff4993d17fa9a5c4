#include "recordings/read_ahead.hpp"

#include <condition_variable>
#include <deque>
#include <mutex>
#include <thread>

namespace mb {
namespace {

constexpr std::size_t chunk_bytes = 1 << 16;
/// 128 MiB, or 28 s of an RTL-SDR at full rate.
constexpr std::size_t most_chunks = 2048;

}  // namespace

struct ReadAhead::Queue {
  std::mutex mutex;
  std::condition_variable changed;
  std::deque<std::string> chunks;
  bool closed = false;  ///< by either side
  std::exception_ptr failure;

  void fill(const File& pipe) try {
    while (true) {
      std::string chunk(chunk_bytes, '\0');
      chunk.resize(pipe.read(chunk));
      if (chunk.empty()) return close(nullptr);
      std::unique_lock lock(mutex);
      changed.wait(lock, [&] { return closed || chunks.size() < most_chunks; });
      if (closed) return;
      chunks.push_back(std::move(chunk));
      changed.notify_all();
    }
  } catch (const std::exception&) {
    close(std::current_exception());
  }

  void close(std::exception_ptr cause) {
    const std::lock_guard lock(mutex);
    closed = true;
    failure = std::move(cause);
    changed.notify_all();
  }

  /// Empty at the end.
  std::string take() {
    std::unique_lock lock(mutex);
    changed.wait(lock, [&] { return closed || !chunks.empty(); });
    if (chunks.empty() && failure) std::rethrow_exception(failure);
    if (chunks.empty()) return {};
    std::string chunk = std::move(chunks.front());
    chunks.pop_front();
    changed.notify_all();
    return chunk;
  }
};

ReadAhead::ReadAhead(std::shared_ptr<const File> pipe) : queue_(std::make_shared<Queue>()) {
  std::thread([queue = queue_, pipe = std::move(pipe)] { queue->fill(*pipe); }).detach();
}

ReadAhead::~ReadAhead() { queue_->close(nullptr); }

std::size_t ReadAhead::read(std::span<char> bytes) {
  std::size_t filled = 0;
  while (filled < bytes.size()) {
    if (used_ == chunk_.size()) {
      chunk_ = queue_->take();
      used_ = 0;
      if (chunk_.empty()) break;
    }
    const std::size_t count = chunk_.copy(&bytes[filled], bytes.size() - filled, used_);
    used_ += count;
    filled += count;
  }
  return filled;
}

}  // namespace mb
