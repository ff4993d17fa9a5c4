#pragma once

#include <string_view>

namespace mb {

/// The makers that BOINC and the per-device file tell apart.
enum class Vendor { nvidia, amd, intel, apple, other };

/// From an OpenCL device's vendor string or from BOINC's GPU type, by the rules of the BOINC client.
constexpr Vendor vendor_of(std::string_view text) {
  const auto has = [text](std::string_view part) { return text.find(part) != std::string_view::npos; };
  if (has("NVIDIA")) return Vendor::nvidia;
  if (has("ATI") || has("AMD") || has("Advanced Micro Devices")) return Vendor::amd;
  if (has("Intel") || has("intel") || has("INTEL")) return Vendor::intel;
  if (has("Apple") || has("apple")) return Vendor::apple;
  return Vendor::other;
}

}  // namespace mb
