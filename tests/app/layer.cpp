#include "tests/app/layer.hpp"

#include <cstring>

const cl_icd_dispatch* below = nullptr;

cl_int answer(const void* value, size_t size, size_t room, void* out, size_t* size_out) {
  if (size_out != nullptr) *size_out = size;
  if (out != nullptr && room < size) return CL_INVALID_VALUE;
  if (out != nullptr) std::memcpy(out, value, size);
  return CL_SUCCESS;
}

extern "C" cl_int clGetLayerInfo(cl_layer_info name, size_t room, void* out, size_t* size_out) {
  const cl_layer_api_version version = CL_LAYER_API_VERSION_100;
  return name == CL_LAYER_API_VERSION ? answer(&version, sizeof version, room, out, size_out) : CL_INVALID_VALUE;
}

extern "C" cl_int clInitLayer(cl_uint /*entries*/, const cl_icd_dispatch* target, cl_uint* own_entries,
                              const cl_icd_dispatch** dispatch) {
  static cl_icd_dispatch own;
  below = target;
  intercept(own);
  *own_entries = sizeof own / sizeof(void*);
  *dispatch = &own;
  return CL_SUCCESS;
}
