// list-devices DESCRIPTOR [all]: writes a `device_survey` there. Without `all`, OpenCL starts only if it is the default.
#include "../../src/harden/device_survey.hpp"

#include <cstdio>
#include <cstdlib>
#include <unistd.h>

using namespace sheath;

int main(int argc, char **argv) {
  static harden::device_survey found{};
  if (runtime::device *chosen = nullptr; runtime::default_device(chosen) == status_code::success)
    found.chosen = runtime::info_of(*chosen);
  else
    std::snprintf(found.why_no_default, sizeof found.why_no_default, "%s", runtime::last_message());
  for (const runtime::backend kind : runtime::backends) {
    if (kind == runtime::backend::opencl && argc < 3)
      continue;
    auto &[devices, count, why_absent] = found.back_ends[static_cast<int>(kind)];
    if (const char *why = runtime::why_absent(kind))
      std::snprintf(why_absent, sizeof why_absent, "%s", why);
    while (const runtime::device *each = runtime::device_at(kind, count))
      devices[count++] = runtime::info_of(*each);
  }
  return argc > 1 && pwrite(static_cast<int>(std::strtol(argv[1], nullptr, 10)), &found, sizeof found, 0) > 0 ? 0 : 1;
}
