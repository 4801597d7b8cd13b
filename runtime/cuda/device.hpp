// An NVIDIA GPU as a device.
#pragma once

#include "core/device.hpp"
#include "cuda/small_transfers.hpp"

#include <mutex>

namespace sheath::runtime::cuda {

status discover(device_list &found);

class gpu final : public device {
public:
  status describe(unsigned index, int shared_memory_setting);

  /// Makes the device's primary context this thread's. Every use of the driver begins with it.
  status enter();

  status native_context(void *&native) override;
  status open_stream(stream *&opened) override;
  status allocate(allocation &request, std::size_t alignment, void *&block) override;
  status release(memory_kind kind, void *block) override;
  bool keep_only_addresses(const allocation & /*freed*/) override { return false; }
  status free_memory(std::size_t &bytes) override;
  status settle() override;
  status pin(const void *start, std::size_t bytes, void *&for_kernels) override;
  status unpin(const void *start, std::size_t bytes) override;
  status prepare(std::span<abi::image *const> images) override;
  status load(kernel &which, std::uint32_t &max_items) override;
  std::uint32_t preferred_items(std::uint64_t work_items) const override;

  bool is_managed(memory_kind kind) const { return kind == memory_kind::shared && info.shared_is_managed; }

  void load_transfers();

  int ordinal = 0;
  bool maps_in_place = false; ///< whether pinned memory has the same address for kernels
  /// Only the driver's own wait prints what kernels have, and on some devices gives managed memory back to the host.
  std::atomic<bool> needs_driver_waits{false};
  small_transfers transfers;

private:
  status read(attribute which, std::uint32_t &value) const;
  status load_module(const kernel &which, handle &module);
  status load_variant(handle module, const char *symbol, handle &function, std::uint32_t &max_items) const;
  status load_function(kernel &which);

  std::mutex first_use_;
  std::atomic<handle> context_{nullptr};
  std::uint32_t architecture_ = 0;
};

} // namespace sheath::runtime::cuda
