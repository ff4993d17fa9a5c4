#pragma once

#include <memory>

#include "search/screen.hpp"

namespace mb {

/// The engine that needs no OpenCL: it screens on so many threads of the CPU.
std::unique_ptr<Engine> make_cpu_engine(int threads);

}  // namespace mb
