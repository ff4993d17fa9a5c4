#pragma once

// What every layer for the OpenCL loader needs. OPENCL_LAYERS names the libraries.
#define CL_TARGET_OPENCL_VERSION 300
#include <CL/cl_layer.h>

/// The next layer, or the driver. A layer's functions get no context argument.
extern const cl_icd_dispatch* below;

/// Each layer defines this, to fill in the calls that it takes.
void intercept(cl_icd_dispatch& own);

/// Answers a query as the clGet…Info functions do.
cl_int answer(const void* value, size_t size, size_t room, void* out, size_t* size_out);
