#include "boinc/assignment.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <optional>
#include <tuple>
#include <vector>

#include "config/vendor.hpp"
#include "formats/text.hpp"
#include "search/screen.hpp"

namespace mb {
namespace {

using Devices = std::vector<DeviceInfo>;

// The client counts GPUs and accelerators, platform by platform.
template <class Wanted>
Devices in_client_order(std::span<const DeviceInfo> devices, Wanted wanted) {
  Devices found;
  for (const DeviceInfo& device : devices) {
    if (device.index_in_platform >= 0 && wanted(device)) found.push_back(device);
  }
  std::ranges::sort(
      found, {}, [](const DeviceInfo& device) { return std::tuple(device.platform_index, device.index_in_platform); });
  return found;
}

Devices of_vendor(std::span<const DeviceInfo> devices, Vendor vendor) {
  return in_client_order(devices, [vendor](const DeviceInfo& device) { return vendor_of(device.vendor) == vendor; });
}

std::optional<DeviceInfo> at(const Devices& devices, int position) {
  if (position < 0 || position >= std::ssize(devices)) return std::nullopt;
  return devices[position];
}

std::optional<DeviceInfo> of_standard_type(const Devices& devices, const Assignment& assignment) {
  const int index = assignment.opencl_index;
  std::optional<DeviceInfo> by_number = at(devices, assignment.device_number);
  if (by_number && by_number->index_in_platform == index) return by_number;
  if (index <= 0 && !assignment.index_confirmed) return by_number;
  // NVIDIA's cards are numbered in CUDA's order, which need not be OpenCL's.
  const Devices by_index =
      in_client_order(devices, [index](const DeviceInfo& device) { return device.index_in_platform == index; });
  return by_index.size() == 1 ? at(by_index, 0) : std::nullopt;
}

std::optional<DeviceInfo> find(std::span<const DeviceInfo> devices, const Assignment& assignment) {
  const std::string& type = assignment.gpu_type;
  if (type.empty()) return at(in_client_order(devices, [](auto&) { return true; }), assignment.device_number);
  if (const Vendor vendor = vendor_of(type); vendor != Vendor::other) {
    return of_standard_type(of_vendor(devices, vendor), assignment);
  }
  const auto is_type = [&type](const std::string& text) {
    constexpr std::size_t longest_type = 63;
    return trimmed(text.substr(0, longest_type)) == trimmed(type);
  };
  const Devices by_vendor = in_client_order(devices, [&](const DeviceInfo& device) { return is_type(device.vendor); });
  if (!by_vendor.empty()) return at(by_vendor, std::max(assignment.opencl_index, assignment.device_number));
  return at(in_client_order(devices, [&](const DeviceInfo& device) { return is_type(device.name); }),
            assignment.device_number);
}

}  // namespace

DeviceInfo assigned_device(std::span<const DeviceInfo> devices, const Assignment& assignment) {
  if (const std::optional<DeviceInfo> device = find(devices, assignment)) return *device;
  throw DeviceUnusable(fmt::format("BOINC assigned {}{}GPU {}, but OpenCL does not list it. Check the GPU's driver.",
                                   assignment.gpu_type, assignment.gpu_type.empty() ? "" : " ",
                                   assignment.device_number));
}

int number_among_vendor(std::span<const DeviceInfo> devices, const DeviceInfo& device) {
  const Devices siblings = of_vendor(devices, vendor_of(device.vendor));
  const auto found = std::ranges::find(siblings, device.id, &DeviceInfo::id);
  return found == siblings.end() ? 0 : static_cast<int>(found - siblings.begin());
}

}  // namespace mb
