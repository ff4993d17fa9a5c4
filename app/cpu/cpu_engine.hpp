#pragma once

#include <memory>

#include "search/screen.hpp"

namespace mb {

/// The engine that needs no OpenCL: FFTW and the host's own detectors, on so many threads.
std::unique_ptr<Engine> make_cpu_engine(int threads);

}  // namespace mb
