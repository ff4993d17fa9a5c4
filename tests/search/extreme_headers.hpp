#pragma once

#include <string>
#include <vector>

#include "formats/workunit.hpp"

namespace mb::test {

struct ExtremeWorkunit {
  std::string changes;
  Workunit workunit;
};

/// Tiny workunits, each with six header values at the edge of their limits: those of so many tries that are accepted.
std::vector<ExtremeWorkunit> extreme_workunits(int tries, std::uint32_t fft_len_flags);

}  // namespace mb::test
