// What a back end provides.
#pragma once

#include "core/support.hpp"

#include <sheath/abi/guards.hpp>

#include <atomic>
#include <span>

namespace sheath::runtime {

class stream;

struct timing {
  std::atomic<unsigned> references{1};
  timestamps host{};
  stream *measured_by = nullptr; ///< null if `host` has the start and the end
  void *marks[2] = {};           ///< the stream's own
  std::uint64_t sent = 0;        ///< when the stream made the first mark
  bool is_instant = false;       ///< only `milliseconds_between` reads it, so it needs no end and no clock of the host
};

/// Sends runs of commands to a stream as one.
class batcher {
public:
  /// Whether a command can be part of a batch.
  virtual bool can_batch(const command &work) = 0;
  /// Prepares a run of commands for being issued as one. With `may_overlap`, independent ones need not take turns.
  virtual status make_batch(std::span<const command> run, bool may_overlap, void *&batch) = 0;
  /// Gives the launch at `index` new arguments or a new shape. They do not fit if they could change what is independent.
  virtual status update_batch(void *batch, std::size_t index, const command &launch, bool &fits) = 0;
  virtual status issue_batch(void *batch) = 0;
  virtual void release_batch(void *batch) = 0;

protected:
  ~batcher() = default;
};

/// A device's own in-order command list. Commands are numbered from 1 by tickets. Any thread may call it.
class stream {
public:
  /// Makes all that it would otherwise make at first use.
  virtual status prepare() = 0;
  virtual status issue(const command &work, std::uint64_t &ticket) = 0;
  virtual status wait(std::uint64_t ticket) = 0;
  virtual status poll(std::uint64_t ticket, bool &finished) = 0;
  /// Makes later commands wait for one of another stream of the same `family`.
  virtual status follow(stream &other, std::uint64_t ticket) = 0;

  virtual status native_handle(void *&handle) = 0;
  /// Sends later commands to a handle of the program's, or with null to its own again. The stream must be idle.
  virtual status use_handle(void *handle) = 0;
  /// Gives a ticket to whatever the program has put on a stream that `is_lent`.
  status count_native_work();
  status wait_for_all();

  virtual status read_timing(const timing &times, timestamps &read) = 0;
  virtual status milliseconds_between(const timing &first, const timing &second, double &time) = 0;
  virtual void release_marks(timing &times) = 0;

  batcher *batches = nullptr;             ///< null if commands can only be sent one by one
  const void *family = nullptr;           ///< streams with the same one can wait for each other on the device
  std::atomic<bool> is_lent{false};       ///< whether the program has its native handle
  std::atomic<std::uint64_t> issued{0};   ///< the last ticket given
  std::atomic<std::uint64_t> finished{0}; ///< the last ticket known to have finished

protected:
  ~stream() = default;
};

/// Devices and their streams last as long as the program.
class device {
public:
  /// Null for the CPU.
  virtual status native_context(void *&handle) { return handle = nullptr, status::success; }
  /// Leaves `opened` null if the device's commands run on the scheduler's threads.
  virtual status open_stream(stream *&opened) = 0;

  /// `block` is what `release` takes; it may begin before `request.start`. `allocation_gap` bytes follow the request.
  virtual status allocate(allocation &request, std::size_t alignment, void *&block) = 0;
  virtual status release(memory_kind kind, void *block) = 0;
  /// Gives up the memory of a freed allocation, but not its addresses. False if the device cannot.
  virtual bool keep_only_addresses(const allocation &freed) = 0;
  virtual status free_memory(std::size_t &bytes) = 0;
  /// Waits for the commands of all its streams.
  virtual status settle() = 0;
  virtual status pin(const void *start, std::size_t bytes, void *&for_kernels) = 0;
  virtual status unpin(const void *start, std::size_t bytes) = 0;

  /// Makes all that the first launch of any of these kernels would.
  virtual status prepare(std::span<abi::image *const> images) = 0;
  virtual status load(kernel &which, std::uint32_t &max_items) = 0;
  /// Loads the variant that a launch has chosen, if `load` may have left it out.
  virtual status load_chosen_variant(const command & /*launch*/) { return status::success; }
  /// The best size for the groups of a kernel that has no use for groups.
  virtual std::uint32_t preferred_items(std::uint64_t work_items) const = 0;

  device_info info{};
  abi::failed_check *failed_check = nullptr; ///< there once a queue has been opened

protected:
  ~device() = default;
};

/// None if the image is from another version of the compiler.
inline std::span<const abi::kernel> kernels_of(const abi::image &image) {
  return {image.kernels, image.abi_version == abi::version ? image.kernel_count : 0};
}

/// What starting a back end found.
struct device_list {
  device *devices[max_devices] = {};
  std::size_t count = 0;
  status problem = status::success; ///< `invalid` for a bad setting, which must not pass for a missing device
  char why_absent[max_message] = {};
};

/// Starts every back end at most once.
const device_list &devices_of(backend kind);

/// The devices that have had a queue. It may be read without a lock.
struct device_set {
  /// A device of OpenCL counts once for each context of the program's that it is in.
  status add(device &used);

  device *each[1024] = {};
  std::atomic<std::size_t> count{0};
};

extern device_set used_devices;

/// Counts `unpin` and `deallocate` calls. A batch that was made before one may refer to memory that has gone.
extern std::atomic<std::uint64_t> memory_epoch;

} // namespace sheath::runtime
