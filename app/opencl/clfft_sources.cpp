// clFFT's kernels assign a float2 pointer to a float4 pointer, which drivers built on recent versions of clang refuse.
// clFFT takes no build options, so the cast is added on the way: its calls reach this function instead of the loader's.

#include <dlfcn.h>

#include <string>
#include <string_view>

#include "opencl/api.hpp"

namespace {

std::string with_casts(std::string source) {
  constexpr std::string_view assignment = "float4 *buff4g = ";
  for (auto at = source.find(assignment); at != std::string::npos; at = source.find(assignment, at + 1)) {
    source.insert(at + assignment.size(), "(__global float4*)");
  }
  return source;
}

}  // namespace

extern "C" cl_program clCreateProgramWithSource(cl_context context, cl_uint count, const char** strings,
                                                const size_t* lengths, cl_int* errcode_ret) {
  std::string source;
  for (cl_uint i = 0; i < count; ++i) {
    source += lengths != nullptr && lengths[i] > 0 ? std::string_view(strings[i], lengths[i]) : strings[i];
  }
  source = with_casts(std::move(source));
  const char* text = source.c_str();
  const auto loaders = reinterpret_cast<decltype(&clCreateProgramWithSource)>(dlsym(RTLD_NEXT, __func__));
  return loaders(context, 1, &text, nullptr, errcode_ret);
}
