#pragma once

#include <vector>

#include "opencl/verdicts.hpp"
#include "search/self_test_row.hpp"

namespace mb {

/// Tests every program that the subject's plan needs, and replaces their verdicts. Then it keeps the device busy
/// with large decoys, ever new, for `stress_seconds`.
std::vector<SelfTestRow> run_self_test(const Gpu& gpu, Verdicts& verdicts, const Subject& subject,
                                       double stress_seconds, Brake& brake);

}  // namespace mb
