#pragma once

#include <map>
#include <set>
#include <string>

#include "opencl/capabilities.hpp"
#include "opencl/programs.hpp"
#include "opencl/scratch.hpp"

namespace mb {

/// How long one kernel takes at one shape, as measured on the device.
struct Pace {
  double ms_per_work = 0;  ///< 0 until a launch has been timed
  double sampled_work = 0;
  // For -profile.
  double total_ms = 0;
  double longest_ms = 0;
  int launches = 0;
};

/// One device, and what all workunits on it share.
struct Gpu {
  Gpu(const DeviceInfo& device, const Tuning& wanted, Notes notes_to)
      : info(device),
        notes(std::move(notes_to)),
        capabilities(capabilities_of(device, wanted)),
        tuning(fit_to_device(wanted, device, capabilities, notes)),
        context(cl::Device(device.id)),
        programs(std::make_shared<Programs>(context, device, tuning, notes)),
        scratch(context, static_cast<std::size_t>(tuning.buffer_mib) << 20, notes) {}

  /// For other work on the same device, perhaps on another thread. It says nothing, and has its own buffers and paces.
  Gpu(const Gpu& other, Tuning own_tuning)
      : info(other.info),
        notes([](int, const std::string&) {}),
        capabilities(other.capabilities),
        tuning(std::move(own_tuning)),
        context(other.context),
        programs(other.programs),
        scratch(context, static_cast<std::size_t>(tuning.buffer_mib) << 20, notes) {}

  const DeviceInfo info;
  const Notes notes;
  const Capabilities capabilities;
  Tuning tuning;
  cl::Context context;
  std::shared_ptr<Programs> programs;
  std::set<ProgramUse> used_programs;  ///< by the screen that is open
  ScratchPool scratch;
  std::map<std::pair<std::string, int>, Pace> paces;  ///< by kernel and FFT length
  std::shared_ptr<void> clfft;                        ///< keeps that library set up, once it is used
};

}  // namespace mb
