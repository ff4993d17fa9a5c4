#include "recordings/read_ahead.hpp"

#include <condition_variable>
#include <deque>
#include <memory>
#include <mutex>
#include <optional>
#include <string>
#include <thread>

#include "system/operating_system.hpp"
#include "system/stopwatch.hpp"

namespace mb {
namespace {

constexpr std::size_t chunk_bytes = 1 << 16;
/// 128 MiB, or 28 s of an RTL-SDR at full rate.
constexpr std::size_t most_chunks = 2048;
/// A receiver in the same pipeline gets the Ctrl-C too, and has this long to send its last samples.
constexpr double seconds_to_wind_up = 1;

struct Queue {
  std::mutex mutex;
  std::condition_variable changed;
  std::deque<std::string> chunks;
  bool closed = false;  ///< by either side
  std::exception_ptr failure;
  std::optional<Stopwatch> since_stop_signal;

  void fill(const ReadBytes& pipe) try {
    while (true) {
      std::string chunk(chunk_bytes, '\0');
      chunk.resize(pipe(chunk));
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
    do {
      if (!since_stop_signal && pending_stop_signal() != 0) since_stop_signal.emplace();
      closed = closed || (since_stop_signal && since_stop_signal->seconds() > seconds_to_wind_up);
    } while (!changed.wait_for(lock, std::chrono::milliseconds(100), [&] { return closed || !chunks.empty(); }));
    if (chunks.empty() && failure) std::rethrow_exception(failure);
    if (chunks.empty()) return {};
    std::string chunk = std::move(chunks.front());
    chunks.pop_front();
    changed.notify_all();
    return chunk;
  }
};

class ReadAhead {
 public:
  explicit ReadAhead(ReadBytes pipe) {
    std::thread([queue = queue_, pipe = std::move(pipe)] { queue->fill(pipe); }).detach();
  }
  ReadAhead(const ReadAhead&) = delete;
  ReadAhead& operator=(const ReadAhead&) = delete;
  ~ReadAhead() { queue_->close(nullptr); }

  std::size_t read(std::span<char> bytes) {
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

 private:
  /// Shared with the thread, which cannot be joined while it waits for the pipe.
  std::shared_ptr<Queue> queue_ = std::make_shared<Queue>();
  std::string chunk_;
  std::size_t used_ = 0;
};

}  // namespace

ReadBytes read_ahead(ReadBytes pipe) {
  hold_stop_signals();
  return std::bind_front(&ReadAhead::read, std::make_shared<ReadAhead>(std::move(pipe)));
}

}  // namespace mb
