#include "cpu/identity.hpp"

#include <cstdio>
#include <cstring>

#if defined(__x86_64__)
#include <cpuid.h>
#endif

namespace sheath::runtime::cpu {

#if defined(__x86_64__)

int supported_level() {
  __builtin_cpu_init();
  if (!__builtin_cpu_supports("avx2") || !__builtin_cpu_supports("fma") || !__builtin_cpu_supports("bmi2"))
    return 0;
  const bool wide = __builtin_cpu_supports("avx512f") && __builtin_cpu_supports("avx512vl") &&
                    __builtin_cpu_supports("avx512bw") && __builtin_cpu_supports("avx512dq") &&
                    __builtin_cpu_supports("avx512cd");
  return wide ? 2 : 1;
}

void identify(device_info &info, int level) {
  unsigned words[13] = {};
  for (std::size_t leaf = 0; leaf < 3; ++leaf)
    __get_cpuid(0x8000'0002 + leaf, &words[4 * leaf], &words[4 * leaf + 1], &words[4 * leaf + 2], &words[4 * leaf + 3]);
  const char *brand = reinterpret_cast<const char *>(words);
  brand += std::strspn(brand, " ");
  int length = static_cast<int>(std::strlen(brand));
  while (length > 0 && brand[length - 1] == ' ')
    --length;
  std::snprintf(info.name, sizeof info.name, "%.*s", length > 0 ? length : 3, length > 0 ? brand : "CPU");
  info.vendor = __builtin_cpu_is("amd") ? "AMD" : __builtin_cpu_is("intel") ? "Intel" : "unknown";
  info.vendor_id = __builtin_cpu_is("amd") ? 0x1022 : __builtin_cpu_is("intel") ? 0x8086 : 0;
  constexpr const char *architectures[] = {"x86-64", "x86-64-v3", "x86-64-v4"};
  std::snprintf(info.architecture, sizeof info.architecture, "%s", architectures[level]);
}

#else

int supported_level() { return 0; }

void identify(device_info &info, int) {
  std::snprintf(info.name, sizeof info.name, "CPU");
  std::snprintf(info.architecture, sizeof info.architecture, "aarch64");
  info.vendor = "unknown";
}

#endif

} // namespace sheath::runtime::cpu
