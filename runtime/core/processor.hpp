// Instructions that differ between x86-64 and AArch64.
#pragma once

#include <cstdint>

#if defined(__x86_64__)
#include <xmmintrin.h>
#elif !defined(__aarch64__)
#error "Sheath's runtime is for x86-64 and AArch64"
#endif

namespace sheath::runtime {

/// The register that sets a thread's rounding, flushing and traps.
using float_control = std::uint64_t;

#if defined(__x86_64__)

inline constexpr float_control ieee_control = 0x1f80;
inline constexpr float_control sticky_flags = 0x3f;

inline float_control current_float_control() { return _mm_getcsr(); }
inline void set_float_control(float_control control) { _mm_setcsr(control); }
inline void pause_in_spin() { _mm_pause(); }
inline void order_streaming_stores() { _mm_sfence(); }

#else

inline constexpr float_control ieee_control = 0;
inline constexpr float_control sticky_flags = 0; ///< they have a register of their own

inline float_control current_float_control() { return __builtin_arm_rsr64("fpcr"); }
inline void set_float_control(float_control control) { __builtin_arm_wsr64("fpcr", control); }
inline void pause_in_spin() { __builtin_arm_isb(15); } // `yield` takes no time on most cores
inline void order_streaming_stores() {}                // any release orders them

#endif

} // namespace sheath::runtime
