#pragma once

#include <filesystem>
#include <memory>

#include "config/settings.hpp"
#include "search/brake.hpp"
#include "search/notes.hpp"
#include "system/operating_system.hpp"

namespace mb {

/// -gpu_lock: waits for a place on the device. Tasks meet through lock files in `folder`. Throws Stopped.
std::unique_ptr<FileLock> take_place_on_gpu(const Settings& settings, int device_number,
                                            const std::filesystem::path& folder, Brake& brake, const Notes& notes);

/// -cpu_lock and -cpu_lock_fixed_cpu: pins the process. The lock, if any, keeps other tasks off that CPU.
std::unique_ptr<FileLock> take_cpu(const Settings& settings, const std::filesystem::path& folder, const Notes& notes);

}  // namespace mb
