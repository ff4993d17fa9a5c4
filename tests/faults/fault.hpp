#pragma once

#include <array>
#include <sstream>
#include <string>

namespace mb::test {

enum class Effect {
  none,
  flip,    ///< one bit of one of the kernel's buffers
  zero,    ///< one whole buffer
  poison,  ///< one whole buffer, with NaN
  blot,    ///< zeroes 4 KiB of one buffer
  blind,   ///< the kernel runs, and leaves no candidate
  skip,
  error,
  hang,
  late,  ///< a blocking write returns before its bytes arrive, as OpenCL allows
};
inline constexpr std::array effect_names{"none",  "flip", "zero",  "poison", "blot",
                                         "blind", "skip", "error", "hang",   "late"};

enum class Often { once, now_and_then, for_good };
inline constexpr std::array often_names{"once", "now and then", "for good"};

/// What faulty_device.cpp is to do. It takes the text from the variable FAULT, or from `set_fault`.
struct Fault {
  Effect effect = Effect::none;
  /// A kernel's name, "clFFT" for that library's, or a call: "read", "write", "allocate", "build", "flush".
  /// Calls can only fail or hang, and writes be late.
  std::string target = "-";
  Often often = Often::for_good;
  long after = 0;  ///< so many launches or calls of the target are sound
  unsigned seed = 0;
  std::string build_option = "-";  ///< only kernels of programs that have this in their options
  long least_bytes = 0;            ///< only allocations of this size

  std::string text() const {
    std::ostringstream out;
    out << static_cast<int>(effect) << ' ' << target << ' ' << static_cast<int>(often) << ' ' << after << ' ' << seed
        << ' ' << build_option << ' ' << least_bytes;
    return out.str();
  }

  static Fault parse(const std::string& text) {
    Fault fault;
    int effect = 0;
    int often = 0;
    std::istringstream(text) >> effect >> fault.target >> often >> fault.after >> fault.seed >> fault.build_option >>
        fault.least_bytes;
    fault.effect = static_cast<Effect>(effect);
    fault.often = static_cast<Often>(often);
    return fault;
  }
};

}  // namespace mb::test

// The layer's own exports.
extern "C" {
/// Also starts the counts again, and ends the launches that hang. A call that hangs never returns.
void set_fault(const char* text);
long calls_of(const char* target);
long faults_injected();
}
