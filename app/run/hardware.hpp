#pragma once

#include <filesystem>
#include <memory>
#include <optional>
#include <string>

#include "boinc/assignment.hpp"
#include "config/sources.hpp"
#include "search/notes.hpp"
#include "search/screen.hpp"
#include "system/operating_system.hpp"

namespace mb {

/// What a run knows of its surroundings before it has looked at any device.
struct Surroundings {
  SettingsFolders folders;
  std::optional<Assignment> assignment;
  bool under_client = false;
  /// benchMT names a device to each GPU job, and gives any other job one CPU.
  bool under_benchmt = false;
  /// For compiled kernels and locks. Empty if there is none.
  std::filesystem::path shared_folder;
};

/// The engine of a run, with the settings that hold for it.
struct Hardware {
  Choices choices;
  Settings settings;
  std::optional<DeviceInfo> device;  ///< none for the CPU engine
  std::string description;
  std::unique_ptr<FileLock> gpu_lock;
  std::unique_ptr<Engine> engine;
  double listing_seconds = 0;
  double context_seconds = 0;
};

/// Chooses the device and opens it. Throws DeviceUnusable or Stopped.
Hardware open_hardware(Choices choices, const Surroundings& surroundings, Brake& brake, const Notes& notes);

}  // namespace mb
