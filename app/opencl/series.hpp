#pragma once

#include "opencl/workspace.hpp"
#include "science/geometry.hpp"

namespace mb {

/// The columns of a batch, as kernels/series.cl takes them.
struct Series {
  Series(const Workspace& workspace, const Batch& batch, int fft_length, const Windows& of)
      : first_job(batch.first_job),
        log_n(workspace.log_n),
        log_f(log2_of(fft_length)),
        columns(batch.jobs * of.count() * fft_length),
        length(of.length),
        windows(of.count()),
        advance(of.advance) {}

  cl_uint first_job, log_n, log_f;
  cl_uint columns;
  cl_uint length, windows, advance;
};

}  // namespace mb
