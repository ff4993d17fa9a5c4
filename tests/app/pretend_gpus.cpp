// An OpenCL loader layer that shows every device as a GPU. It is steered by the environment:
//   PRETEND_VENDOR  the vendor's string
//   PRETEND_FOLDER  each new context adds a line to "contexts" there; launches crawl while "slow" exists there,
//                   builds never end while "stuck" does, and no buffer can be made while "full" does
#include <algorithm>
#include <array>
#include <cstdlib>
#include <cstring>
#include <filesystem>
#include <fstream>
#include <string>
#include <thread>
#include <vector>

#include "tests/app/layer.hpp"

namespace {

std::filesystem::path file(const char* name) { return std::filesystem::path(std::getenv("PRETEND_FOLDER")) / name; }

cl_int device_ids(cl_platform_id platform, cl_device_type type, cl_uint room, cl_device_id* ids, cl_uint* count) {
  if ((type & (CL_DEVICE_TYPE_GPU | CL_DEVICE_TYPE_DEFAULT)) != 0) {
    return below->clGetDeviceIDs(platform, CL_DEVICE_TYPE_ALL, room, ids, count);
  }
  if (count != nullptr) *count = 0;
  return CL_DEVICE_NOT_FOUND;
}

cl_int device_info(cl_device_id device, cl_device_info name, size_t room, void* out, size_t* size_out) {
  const auto number = [&](auto value) { return answer(&value, sizeof value, room, out, size_out); };
  const char* vendor = std::getenv("PRETEND_VENDOR");
  constexpr cl_device_info nvidia_major = 0x4000;
  constexpr cl_device_info nvidia_minor = 0x4001;
  if (name == CL_DEVICE_TYPE) return number(cl_device_type{CL_DEVICE_TYPE_GPU});
  if (name == CL_DEVICE_VENDOR) return answer(vendor, std::strlen(vendor) + 1, room, out, size_out);
  if (name == nvidia_major || name == nvidia_minor) return number(cl_uint{5});
  return below->clGetDeviceInfo(device, name, room, out, size_out);
}

std::string assigned(const std::string& tag) {
  std::ifstream init_data("init_data.xml");
  for (std::string line; std::getline(init_data, line);) {
    const auto start = line.find("<" + tag + ">");
    if (start == std::string::npos) continue;
    line.erase(0, start + tag.size() + 2);
    return line.substr(0, line.find('<'));
  }
  return "-";
}

// The line is "WORKUNIT ASSIGNED_NUMBER OPENED_INDEX".
cl_context create_context(const cl_context_properties* properties, cl_uint count, const cl_device_id* devices,
                          void (*notify)(const char*, const void*, size_t, void*), void* data, cl_int* error) {
  for (cl_uint i = 0; i < count; ++i) {
    cl_platform_id platform = nullptr;
    std::array<cl_device_id, 8> all{};
    below->clGetDeviceInfo(devices[i], CL_DEVICE_PLATFORM, sizeof(cl_platform_id), &platform, nullptr);
    below->clGetDeviceIDs(platform, CL_DEVICE_TYPE_ALL, all.size(), all.data(), nullptr);
    std::ofstream(file("contexts"), std::ios::app) << assigned("wu_name") << ' ' << assigned("gpu_device_num") << ' '
                                                   << std::ranges::find(all, devices[i]) - all.begin() << '\n';
  }
  return below->clCreateContext(properties, count, devices, notify, data, error);
}

cl_mem create_buffer(cl_context context, cl_mem_flags flags, size_t size, void* host, cl_int* error) {
  if (!exists(file("full"))) return below->clCreateBuffer(context, flags, size, host, error);
  if (error != nullptr) *error = CL_MEM_OBJECT_ALLOCATION_FAILURE;
  return nullptr;
}

// As strict as the compilers of current drivers, which PoCL's is not.
cl_program create_program(cl_context context, cl_uint count, const char** strings, const size_t* lengths,
                          cl_int* error) {
  std::vector<const char*> all{"#pragma clang diagnostic error \"-Wincompatible-pointer-types\"\n"};
  std::vector<size_t> all_lengths{0};
  for (cl_uint i = 0; i < count; ++i) {
    all.push_back(strings[i]);
    all_lengths.push_back(lengths != nullptr ? lengths[i] : 0);
  }
  return below->clCreateProgramWithSource(context, all.size(), all.data(), all_lengths.data(), error);
}

template <class... Arguments>
cl_int launch(Arguments... arguments) {
  if (exists(file("slow"))) std::this_thread::sleep_for(std::chrono::milliseconds(20));
  return below->clEnqueueNDRangeKernel(arguments...);
}

template <class... Arguments>
cl_int build(Arguments... arguments) {
  while (exists(file("stuck"))) {
    const std::ofstream sign(file("building"));
    std::this_thread::sleep_for(std::chrono::milliseconds(50));
  }
  return below->clBuildProgram(arguments...);
}

}  // namespace

void intercept(cl_icd_dispatch& own) {
  own.clGetDeviceIDs = device_ids;
  own.clGetDeviceInfo = device_info;
  own.clCreateContext = create_context;
  own.clEnqueueNDRangeKernel = launch;
  own.clCreateProgramWithSource = create_program;
  own.clBuildProgram = build;
  own.clCreateBuffer = create_buffer;
}
