#pragma once

#include <functional>
#include <span>

namespace mb {

/// As File::read.
using ReadBytes = std::function<std::size_t(std::span<char>)>;

/// Drains a pipe on a thread of its own, because a receiver drops samples if it has to wait while workunits are
/// written. From now on Ctrl-C ends the pipe instead of the process, as what has come cannot be had again.
ReadBytes read_ahead(ReadBytes pipe);

}  // namespace mb
