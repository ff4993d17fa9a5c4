#pragma once

// OpenCL 1.2 with exceptions, the same in every file.
#define CL_HPP_TARGET_OPENCL_VERSION 120
#define CL_HPP_MINIMUM_OPENCL_VERSION 120
#define CL_HPP_ENABLE_EXCEPTIONS
#include <CL/opencl.hpp>

#include <bit>

namespace mb {

inline cl_uint log2_of(std::size_t power_of_two) { return std::countr_zero(power_of_two); }

inline std::size_t divide_up(std::size_t count, std::size_t size) { return (count + size - 1) / size; }

}  // namespace mb
