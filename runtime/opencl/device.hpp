// An OpenCL device in one context.
#pragma once

#include "opencl/context.hpp"

#include <sheath/abi/spirv.hpp>

namespace sheath::runtime::opencl {

class command_queue;

/// A variant of a kernel, as the driver has built it for one device.
struct loaded_variant {
  const member *owner;
  loaded_variant *next; ///< for another device
  const abi::spirv_entry *entry;
  bool is_serial;
  cl_kernel handle;
  void *constants;
  std::uint32_t max_items;
  std::uint64_t blocks_seen; ///< for `context::show_blocks`
};

class member final : public device {
public:
  member(context &in, cl_device_id native, const device_info &facts) : home(in), id(native) { info = facts; }

  status native_context(void *&handle) override;
  status open_stream(stream *&opened) override;
  status allocate(allocation &request, std::size_t alignment, void *&block) override;
  status release(memory_kind kind, void *block) override;
  bool keep_only_addresses(const allocation & /*freed*/) override { return false; }
  status free_memory(std::size_t &bytes) override;
  status settle() override;
  status pin(const void *start, std::size_t bytes, void *&for_kernels) override;
  status unpin(const void * /*start*/, std::size_t /*bytes*/) override { return status::success; }
  status prepare(std::span<abi::image *const> images) override;
  status load(kernel &which, std::uint32_t &max_items) override;
  status load_chosen_variant(const command &launch) override;
  std::uint32_t preferred_items(std::uint64_t work_items) const override;

  /// Has the driver build the variant's module, unless it has. Without `may_be_fast`, that is the plain one.
  status find_variant(const abi::kernel &code, bool may_be_fast, loaded_variant *&loaded);

  /// For memory that the host reads and writes too.
  cl_svm_mem_flags shared_flags() const;

  context &home;
  const cl_device_id id;
  std::atomic<std::uint64_t> clock_offset{0}; ///< from the device's clock to the host's; zero until it is known

private:
  struct loaded_module;

  status load_module(abi::spirv_module &module, loaded_module *&loaded);
  status build(const abi::spirv_module &module, cl_program &built);
  status copy_constants(const abi::spirv_module &module, void *&copy);
  status add_variant(abi::spirv_entry &variant, bool is_serial, loaded_variant *&loaded);

  std::atomic<command_queue *> newest_stream_{nullptr};
};

} // namespace sheath::runtime::opencl
