#pragma once

#include <map>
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
        programs(context, device, tuning.cache_folder, notes),
        scratch(context, static_cast<std::size_t>(tuning.buffer_mib) << 20, notes) {}

  const DeviceInfo info;
  const Notes notes;
  const Capabilities capabilities;
  const Tuning tuning;
  cl::Context context;
  Programs programs;
  ScratchPool scratch;
  std::map<std::pair<std::string, int>, Pace> paces;  ///< by kernel and FFT length
  std::shared_ptr<void> clfft;                        ///< keeps that library set up, once it is used
};

}  // namespace mb
