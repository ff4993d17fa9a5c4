#include "opencl/library_fft.hpp"

#include <clFFT.h>
#include <fmt/core.h>

namespace mb {
namespace {

void check(clfftStatus status, const char* call) {
  if (status != CLFFT_SUCCESS) throw cl::Error(status, call);
}

/// clFFT has one global state, which ends with its last user.
std::shared_ptr<void> use_clfft() {
  static std::mutex mutex;
  static std::weak_ptr<void> in_use;
  const std::lock_guard lock(mutex);
  if (std::shared_ptr<void> shared = in_use.lock()) return shared;
  clfftSetupData setup;
  check(clfftInitSetupData(&setup), "clfftInitSetupData");
  check(clfftSetup(&setup), "clfftSetup");
  std::shared_ptr<void> first(&mutex, [](void*) { clfftTeardown(); });
  in_use = first;
  return first;
}

}  // namespace

LibraryFft::LibraryFft(Gpu& gpu, Pacer& pacer, std::size_t length, int fft_length)
    : gpu_(gpu),
      pacer_(pacer),
      length_(length),
      pace_(gpu.paces[{fmt::format("clFFT {}", length), fft_length}]),
      idle_queue_(gpu.context, cl::Device(gpu.info.id)) {
  if (!gpu.clfft) gpu.clfft = use_clfft();
}

LibraryFft::~LibraryFft() {
  for (auto& [shape, plan] : plans_) clfftDestroyPlan(&plan);
}

void LibraryFft::run(int queue, const cl::Buffer& values, std::size_t count) {
  const clfftPlanHandle plan = plan_for(queue, count);
  const auto work = static_cast<double>(count);
  pacer_.run_whole(queue, pace_, work, [&](cl::CommandQueue& on, cl::Event* event) {
    cl_mem buffer = values();
    cl_event* end = event != nullptr ? &(*event)() : nullptr;
    check(clfftEnqueueTransform(plan, CLFFT_BACKWARD, 1, &on(), 0, nullptr, end, &buffer, nullptr, nullptr),
          "clfftEnqueueTransform");
  });
}

double LibraryFft::affordable_values() const {
  return pace_.ms_per_work > 0 ? pacer_.launch_ms() / pace_.ms_per_work : 0;
}

std::size_t LibraryFft::plan_for(int queue, std::size_t count) {
  if (const auto known = plans_.find({queue, count}); known != plans_.end()) return known->second;
  clfftPlanHandle plan = 0;
  check(clfftCreateDefaultPlan(&plan, gpu_.context(), CLFFT_1D, &length_), "clfftCreateDefaultPlan");
  plans_[{queue, count}] = plan;
  check(clfftSetPlanBatchSize(plan, count / length_), "clfftSetPlanBatchSize");
  check(clfftSetPlanDistance(plan, length_, length_), "clfftSetPlanDistance");
  check(clfftSetPlanScale(plan, CLFFT_BACKWARD, 1), "clfftSetPlanScale");
  check(clfftBakePlan(plan, 1, &idle_queue_(), nullptr, nullptr), "clfftBakePlan");
  idle_queue_.finish();  // for the plan's constants to arrive
  return plan;
}

}  // namespace mb
