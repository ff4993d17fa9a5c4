#pragma once

#include <map>
#include <string>

#include "opencl/opencl_screen.hpp"
#include "search/decoy.hpp"

namespace mb {

/// For each FFT length of the subject, the smallest decoy that takes the same programs.
std::map<int, DecoyShape> decoy_shapes(const Subject& subject, const Gpu& gpu);

/// A decoy on the device, with a queue and small buffers of its own. It shares only the programs.
class Trial {
 public:
  Trial(const Gpu& gpu, Decoy decoy, Precision precision, FftSource fft, Brake& brake);

  /// As Decoy::judge, and it throws DeviceFault as any screen does.
  Decoy::Marks run(const std::string& check) { return decoy_.judge(screen_, check); }
  /// Those that a run tests. Every screening checks the audit's sums, so that one is left out.
  std::vector<ProgramUse> programs() const;
  /// Whether the screen also has programs of full precision in reserve, which a run does not test.
  bool has_reserves() const { return programs().size() + 1 < gpu_.used_programs.size(); }
  bool uses_clfft() const;

 private:
  Decoy decoy_;
  Gpu gpu_;
  OpenClScreen screen_;
};

}  // namespace mb
