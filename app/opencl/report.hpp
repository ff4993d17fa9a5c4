#pragma once

#include <array>
#include <cstdint>

#include "search/screen.hpp"

// The structures of kernels/common.cl, which explains them.

namespace mb {

inline constexpr std::uint32_t record_capacity = 1 << 16;
inline constexpr double energy_unit = 0x1p28;
inline constexpr std::uint32_t few_untrusted = 4;

struct DeviceJob {
  static constexpr std::uint32_t not_audited = ~0U;

  std::uint64_t rate = 0;
  std::uint32_t signs = 1;
  std::uint32_t audited = not_audited;
  std::uint32_t energy = 0;
  float loudness = 0;
  std::uint32_t untrusted = 0;
  std::uint32_t spoiled = 0;
};

struct Record {
  std::uint32_t job, sign, kind, line, window;
  float value, tolerance;
  std::uint32_t may_log;
  std::uint32_t chain;
  float chisqr, null_chisqr;
  std::uint32_t unused;
};

struct ReportHeader {
  Bars bars{};
  std::uint32_t groups_run = 0;
  std::uint32_t record_sum = 0;
  std::uint32_t written_sum = 0;
  std::uint32_t constants_sum = 0;
  std::uint32_t count = 0;
  std::array<std::uint32_t, 2> unused{};
};

static_assert(sizeof(DeviceJob) == 32 && sizeof(Record) == 48 && sizeof(ReportHeader) == 48);

}  // namespace mb
