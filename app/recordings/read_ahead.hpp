#pragma once

#include <memory>
#include <span>

#include "formats/files.hpp"

namespace mb {

/// Drains a pipe on a thread of its own. A receiver drops samples if it has to wait while workunits are written.
class ReadAhead {
 public:
  explicit ReadAhead(std::shared_ptr<const File> pipe);
  ReadAhead(const ReadAhead&) = delete;
  ReadAhead& operator=(const ReadAhead&) = delete;
  ~ReadAhead();

  /// As File::read.
  std::size_t read(std::span<char> bytes);

 private:
  struct Queue;

  /// Shared with the thread, which cannot be joined while it waits for the pipe.
  std::shared_ptr<Queue> queue_;
  std::string chunk_;
  std::size_t used_ = 0;
};

}  // namespace mb
