// An OpenCL loader layer that makes a sound device fail, as fault.hpp describes.
#include <algorithm>
#include <cmath>
#include <cstddef>
#include <cstdlib>
#include <map>
#include <mutex>
#include <optional>
#include <random>
#include <set>
#include <thread>
#include <utility>
#include <vector>

#include "opencl/report.hpp"
#include "tests/app/layer.hpp"
#include "tests/faults/fault.hpp"

namespace {

using mb::test::Effect;
using mb::test::Fault;
using mb::test::Often;

constexpr unsigned now_and_then = 16;  // one in so many
constexpr std::size_t blot_bytes = 4096;
constexpr std::chrono::milliseconds lateness{10};
constexpr cl_uint report_argument = 1;
/// It holds indices into local memory. A GPU survives wild ones, but PoCL's process does not.
constexpr cl_uint gaussian_boxes_argument = 6;

struct State {
  std::mutex mutex;
  Fault fault;
  std::mt19937_64 random;
  std::map<std::string, long> calls;
  long injected = 0;
  std::size_t boxes_bytes = 0;
  std::set<cl_mem> buffers;
  std::map<cl_kernel, std::map<cl_uint, cl_mem>> arguments;
  std::vector<cl_event> gates;  ///< which the launches that hang wait for
};

State& state() {
  static auto* const kept = new State;  // threads that hang outlive static objects
  return *kept;
}

struct Strike {
  Effect effect = Effect::none;
  std::uint64_t seed = 0;
};

/// Counts a call, and says what is to become of it.
Strike strike(const std::string& target, const std::string& options = "-", long bytes = 0) {
  State& s = state();
  const std::lock_guard lock(s.mutex);
  const Fault& fault = s.fault;
  if (options.find(fault.build_option) == std::string::npos || bytes < fault.least_bytes) return {};
  const long number = s.calls[target]++;
  if (target != fault.target || number < fault.after) return {};
  if (number > fault.after && fault.often == Often::once) return {};
  if (number > fault.after && fault.often == Often::now_and_then && s.random() % now_and_then != 0) return {};
  ++s.injected;
  return {fault.effect, s.random()};
}

Effect effect_on(const char* call, long bytes = 0) {
  const Effect effect = strike(call, "-", bytes).effect;
  while (effect == Effect::hang) std::this_thread::sleep_for(std::chrono::hours(1));
  return effect;
}

bool fails(const char* call, long bytes = 0) { return effect_on(call, bytes) == Effect::error; }

template <class Value, class Query, class... Arguments>
Value info(Query query, Arguments... arguments) {
  Value value{};
  query(arguments..., sizeof(Value), &value, nullptr);  // NOLINT(bugprone-sizeof-expression): handles are pointers
  return value;
}

std::size_t size_of(cl_mem buffer) { return info<std::size_t>(below->clGetMemObjectInfo, buffer, CL_MEM_SIZE); }

void spoil(cl_command_queue queue, cl_mem buffer, Effect effect, std::mt19937_64& random) {
  const std::size_t size = size_of(buffer);
  // Often only the start of a buffer is in use, so each order of magnitude is as likely as the next.
  const double exponent = static_cast<double>(random() % 10000) / 10000;
  const auto offset = static_cast<std::size_t>(std::pow(static_cast<double>(size), exponent)) - 1;
  if (effect == Effect::flip) {
    unsigned char byte = 0;
    below->clEnqueueReadBuffer(queue, buffer, CL_TRUE, offset, 1, &byte, 0, nullptr, nullptr);
    byte ^= 1U << random() % 8;
    below->clEnqueueWriteBuffer(queue, buffer, CL_TRUE, offset, 1, &byte, 0, nullptr, nullptr);
    return;
  }
  const unsigned char filling = effect == Effect::poison ? 0xff : 0;
  const std::size_t start = effect == Effect::blot ? offset / blot_bytes * blot_bytes : 0;
  const std::size_t bytes = effect == Effect::blot ? std::min(blot_bytes, size - start) : size;
  below->clEnqueueFillBuffer(queue, buffer, &filling, 1, start, bytes, 0, nullptr, nullptr);
}

std::map<cl_uint, cl_mem> buffers_of(cl_kernel kernel, const std::string& name) {
  const std::lock_guard lock(state().mutex);
  std::map<cl_uint, cl_mem> buffers = state().arguments[kernel];
  buffers.erase(buffers.lower_bound(info<cl_uint>(below->clGetKernelInfo, kernel, CL_KERNEL_NUM_ARGS)), buffers.end());
  if (name == "gaussians") state().boxes_bytes = size_of(buffers.at(gaussian_boxes_argument));
  // By their size, because the audit's kernel gets them too, and may do so first.
  std::erase_if(buffers, [](const auto& entry) { return size_of(entry.second) == state().boxes_bytes; });
  return buffers;
}

cl_event new_gate(cl_command_queue queue) {
  cl_event gate =
      below->clCreateUserEvent(info<cl_context>(below->clGetCommandQueueInfo, queue, CL_QUEUE_CONTEXT), nullptr);
  const std::lock_guard lock(state().mutex);
  return state().gates.emplace_back(gate);
}

template <class Run>
cl_int run_blind(cl_command_queue queue, cl_mem report, Run run) {
  mb::ReportHeader before;
  mb::ReportHeader after;
  below->clEnqueueReadBuffer(queue, report, CL_TRUE, 0, sizeof before, &before, 0, nullptr, nullptr);
  const cl_int status = run();
  below->clEnqueueReadBuffer(queue, report, CL_TRUE, 0, sizeof after, &after, 0, nullptr, nullptr);
  after.bars = before.bars;
  after.count = before.count;
  after.record_sum = before.record_sum;
  below->clEnqueueWriteBuffer(queue, report, CL_TRUE, 0, sizeof after, &after, 0, nullptr, nullptr);
  return status;
}

cl_int launch(cl_command_queue queue, cl_kernel kernel, cl_uint dimensions, const size_t* offset, const size_t* items,
              const size_t* group, cl_uint wait_count, const cl_event* waits, cl_event* event) {
  using Text = std::array<char, 2048>;
  const std::string options =
      info<Text>(below->clGetProgramBuildInfo, info<cl_program>(below->clGetKernelInfo, kernel, CL_KERNEL_PROGRAM),
                 info<cl_device_id>(below->clGetCommandQueueInfo, queue, CL_QUEUE_DEVICE), CL_PROGRAM_BUILD_OPTIONS)
          .data();
  const bool ours = options.find("RECORD_CAPACITY") != std::string::npos;
  const std::string name = ours ? info<Text>(below->clGetKernelInfo, kernel, CL_KERNEL_FUNCTION_NAME).data() : "clFFT";
  const auto run = [&] {
    return below->clEnqueueNDRangeKernel(queue, kernel, dimensions, offset, items, group, wait_count, waits, event);
  };

  const std::map<cl_uint, cl_mem> buffers = buffers_of(kernel, name);
  const Strike hit = strike(name, "-" + options);
  if (hit.effect == Effect::none) return run();
  if (hit.effect == Effect::error) return CL_OUT_OF_RESOURCES;
  if (hit.effect == Effect::skip) return below->clEnqueueMarkerWithWaitList(queue, wait_count, waits, event);
  if (hit.effect == Effect::hang) {
    cl_event gate = new_gate(queue);
    return below->clEnqueueMarkerWithWaitList(queue, 1, &gate, event);
  }
  if (hit.effect == Effect::blind) return ours ? run_blind(queue, buffers.at(report_argument), run) : run();

  std::mt19937_64 random(hit.seed);
  cl_mem victim = std::next(buffers.begin(), static_cast<long>(random() % buffers.size()))->second;
  const bool before = random() % 2 == 0;
  if (before) spoil(queue, victim, hit.effect, random);
  const cl_int status = run();
  if (!before) spoil(queue, victim, hit.effect, random);
  return status;
}

cl_int write(cl_command_queue queue, cl_mem buffer, cl_bool blocking, size_t offset, size_t size, const void* source,
             cl_uint wait_count, const cl_event* waits, cl_event* event) {
  const Effect effect = effect_on("write");
  if (effect == Effect::error) return CL_OUT_OF_RESOURCES;
  if (effect != Effect::late) {
    return below->clEnqueueWriteBuffer(queue, buffer, blocking, offset, size, source, wait_count, waits, event);
  }
  std::vector<char> copy(static_cast<const char*>(source), static_cast<const char*>(source) + size);
  cl_event gate =
      below->clCreateUserEvent(info<cl_context>(below->clGetCommandQueueInfo, queue, CL_QUEUE_CONTEXT), nullptr);
  cl_event written = nullptr;
  const cl_int status =
      below->clEnqueueWriteBuffer(queue, buffer, CL_FALSE, offset, size, copy.data(), 1, &gate, &written);
  std::thread([gate, written, kept = std::move(copy)] {
    std::this_thread::sleep_for(lateness);
    below->clSetUserEventStatus(gate, CL_COMPLETE);
    below->clWaitForEvents(1, &written);
  }).detach();
  return status;
}

cl_mem allocate(cl_context context, cl_mem_flags flags, size_t size, void* source, cl_int* error) {
  if (fails("allocate", static_cast<long>(size))) {
    if (error != nullptr) *error = CL_MEM_OBJECT_ALLOCATION_FAILURE;
    return nullptr;
  }
  cl_mem buffer = below->clCreateBuffer(context, flags, size, source, error);
  const std::lock_guard lock(state().mutex);
  state().buffers.insert(buffer);
  return buffer;
}

cl_int set_argument(cl_kernel kernel, cl_uint index, size_t size, const void* value) {
  const std::lock_guard lock(state().mutex);
  cl_mem buffer = value != nullptr && size == sizeof(void*) ? *static_cast<const cl_mem*>(value) : nullptr;
  state().arguments[kernel].erase(index);
  if (state().buffers.contains(buffer)) state().arguments[kernel][index] = buffer;
  return below->clSetKernelArg(kernel, index, size, value);
}

}  // namespace

void intercept(cl_icd_dispatch& own) {
  if (const char* text = std::getenv("FAULT")) set_fault(text);
  own.clEnqueueNDRangeKernel = launch;
  own.clCreateBuffer = allocate;
  own.clSetKernelArg = set_argument;
  own.clEnqueueReadBuffer = [](auto... all) {
    return fails("read") ? CL_OUT_OF_RESOURCES : below->clEnqueueReadBuffer(all...);
  };
  own.clEnqueueWriteBuffer = write;
  own.clBuildProgram = [](auto... all) {
    return fails("build") ? CL_BUILD_PROGRAM_FAILURE : below->clBuildProgram(all...);
  };
  own.clFlush = [](auto queue) { return fails("flush") ? CL_OUT_OF_RESOURCES : below->clFlush(queue); };
}

void set_fault(const char* text) {
  State& s = state();
  const std::lock_guard lock(s.mutex);
  for (cl_event gate : std::exchange(s.gates, {})) below->clSetUserEventStatus(gate, CL_COMPLETE);
  s.fault = Fault::parse(text);
  s.random.seed(s.fault.seed);
  s.calls.clear();
  s.injected = 0;
}

long calls_of(const char* target) {
  const std::lock_guard lock(state().mutex);
  return state().calls[target];
}

long faults_injected() {
  const std::lock_guard lock(state().mutex);
  return state().injected;
}
