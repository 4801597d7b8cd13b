#include "harden/devices.hpp"

#include "frontend/toolchain.hpp"
#include "report/finding.hpp"

#include <llvm/ADT/ScopeExit.h>
#include <llvm/Support/Program.h>

#include <sys/mman.h>
#include <unistd.h>

namespace sheath::harden {

llvm::Expected<device_survey> survey_devices(bool with_opencl) {
  const int file = memfd_create("devices", 0);
  const llvm::scope_exit close_file([&] { close(file); });
  const std::string program = frontend::installed("libexec/sheath/list-devices"), descriptor = std::to_string(file);
  const llvm::StringRef words[] = {program, descriptor, "all"};
  std::string problem;
  llvm::sys::ExecuteAndWait(program, llvm::ArrayRef(words).drop_back(with_opencl ? 0 : 1), std::nullopt, {}, 0, 0,
                            &problem);
  device_survey found{};
  if (pread(file, &found, sizeof found, 0) != sizeof found)
    return report::refusal("devices.driver", "a driver has ended the search for devices: " + problem);
  return found;
}

} // namespace sheath::harden
