#pragma once

#include "opencl/gpu.hpp"

namespace mb {

/// A kernel at one FFT length. Its program is awaited only when it is first launched.
class Kernel {
 public:
  Kernel(Gpu& gpu, const ProgramRecipe& recipe, std::string name, int fft_length, std::size_t group_size)
      : program_(gpu.programs->request(recipe)),
        name_(std::move(name)),
        group_size_(group_size),
        pace_(gpu.paces[{recipe.precision > gpu.tuning.precision ? name_ + " (finer)" : name_, fft_length}]) {
    pace_.ms_per_work = pace_.sampled_work = 0;  // windows differ between workunits
    gpu.used_programs.insert({fft_length, recipe.kind, recipe.precision, program_.fingerprint});
  }

  /// Sets the arguments that follow `first_group` and `report`.
  template <class... Arguments>
  Kernel& with(const Arguments&... arguments) {
    cl_uint index = 2;
    (handle().setArg(index++, arguments), ...);
    return *this;
  }

  cl::Kernel& handle() {
    if (kernel_() == nullptr) kernel_ = cl::Kernel(program_.built.get(), name_.c_str());
    return kernel_;
  }
  std::size_t group_size() const { return group_size_; }
  Pace& pace() const { return pace_; }

 private:
  PendingProgram program_;
  std::string name_;
  std::size_t group_size_;
  Pace& pace_;
  cl::Kernel kernel_;
};

}  // namespace mb
