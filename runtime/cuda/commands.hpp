// Commands as calls of the driver.
#pragma once

#include "cuda/device.hpp"

namespace sheath::runtime::cuda {

/// Whether a copy or a fill touches only the host's memory. The driver does not order those with a stream.
bool is_host_work(const command &work);

/// Whether the driver returns only when the command has finished, as it does for a copy to pageable memory.
bool ends_with_its_call(const command &work);

/// Whether the driver reads and writes nothing of a command's memory until its turn comes, and a launch is one call.
bool is_fully_asynchronous(const command &work);

/// Adds any other command to a stream.
status enqueue(const gpu &on, handle native, const command &work);

/// A launch of at most 65,535 groups along y and z, as the driver takes it.
class launch_slice {
public:
  launch_slice(const gpu &on, const command &launch, std::uint32_t first_y, std::uint32_t first_z);
  launch_slice(const launch_slice &) = delete;

  kernel_parameters parameters;

private:
  abi::cuda_slice slice_;
  void *arguments_[2];
};

} // namespace sheath::runtime::cuda
