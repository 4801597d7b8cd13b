// What the headers ask of the runtime library. Programs use SYCL and the other headers of this folder instead.
// Every function may be called from any thread, and before or after `main`.
#pragma once

#include <sheath/abi/launch.hpp>
#include <sheath/fault.hpp>

namespace sheath::runtime {

using status = status_code;

/// Explains the last failing status that this thread was given.
const char *last_message() noexcept;

/// A recursive lock for the state that the headers keep, which spares them <mutex>.
void lock_headers() noexcept;
void unlock_headers() noexcept;

/// A line of the program, for messages. As a default argument, `here()` is the caller's.
struct source_place {
  static constexpr source_place here(const char *file = __builtin_FILE(), unsigned line = __builtin_LINE()) {
    return {file, line};
  }

  const char *file; ///< null if the place is not known
  unsigned line;
};

// Bounds on memory and time ------------------------------------------------------------------------------------------

/// It is a fault to call this after `sheath::seal()`. `attempt` begins the message.
void refuse_if_sealed(const char *attempt) noexcept;

/// A fixed store for the little that commands need after the seal. Before it, the heap serves what does not fit.
/// A piece is never null, and suits any type of its size whose alignment is at most `payload_alignment`.
void *take_from_store(std::size_t bytes) noexcept;
void give_to_store(void *start, std::size_t bytes) noexcept;

/// A running deadline.
struct watch {
  const char *what = nullptr;
  std::uint64_t limit = 0, due = 0; ///< nanoseconds
  watch *next = nullptr;
};

// Devices ------------------------------------------------------------------------------------------------------------

enum class backend { cpu, cuda, opencl };
inline constexpr backend backends[] = {backend::cpu, backend::cuda, backend::opencl};
inline constexpr std::size_t max_devices = 16; ///< of one back end

enum class device_type { cpu, gpu, accelerator };

struct device_info {
  backend kind;
  device_type type;
  unsigned index;    ///< within its back end
  unsigned platform; ///< likewise; only OpenCL has several
  char name[128];
  char architecture[16]; ///< such as `sm_90` or `x86-64-v3`
  char driver[16];
  const char *vendor;
  std::uint32_t vendor_id;
  std::uint32_t compute_units;
  std::uint32_t megahertz;
  std::uint32_t max_items[3]; ///< in a group, along each axis
  std::uint32_t max_group_size = abi::max_group_size;
  std::uint32_t local_bytes;
  std::uint64_t global_bytes;
  std::uint64_t cache_bytes;
  bool corrects_errors;
  bool shares_host_memory;  ///< the CPU, or an integrated GPU
  bool shared_is_managed;   ///< whether shared USM is CUDA managed memory
  bool reaches_host_memory; ///< whether kernels can use all of the host's memory
  bool shares_atomics;      ///< whether the host and kernels can use one atomic at the same time
  bool lacks_doubles;
  bool lacks_long_atomics;
};

class device;

/// The back end's name in `SHEATH_DEVICE`.
const char *name_of(backend kind) noexcept;
/// A back end's device, or null past the last. The first call starts the back end.
device *device_at(backend kind, std::size_t index) noexcept;
/// Why a back end has no device, or null if it has one.
const char *why_absent(backend kind) noexcept;
/// The device that `SHEATH_DEVICE` names, or else an NVIDIA GPU, or else the CPU. It loads OpenCL only if that is named.
status default_device(device *&chosen) noexcept;
const device_info &info_of(const device &of) noexcept;

// Memory -------------------------------------------------------------------------------------------------------------

enum class memory_kind { host, device, shared };

struct allocation {
  void *start;
  std::size_t bytes;
  memory_kind kind;
  device *home;
  const void *context; ///< only stored, for the pointer queries
};

/// Sets `request.start`. `alignment` is zero or a power of two.
status allocate(allocation &request, std::size_t alignment) noexcept;
/// Never blocks on the CPU: memory that earlier commands may still use is given back after them.
/// With `holds_back` the addresses are not reused at once, so that a stale pointer shows.
status deallocate(void *start, source_place where = {}, bool holds_back = false) noexcept;
/// How much could be allocated now.
status free_memory(device &on, std::size_t &bytes) noexcept;
/// Fails if a range is partly in an allocation, or in a freed one. `use` is such as "a copy reads".
status check_range(const void *start, std::size_t bytes, const char *use, source_place where) noexcept;
/// Finds the live allocation that holds a byte.
bool find_allocation(const void *inside, allocation &found) noexcept;

/// Locks a caller's memory in place. `for_kernels` becomes its address on the device, or null if it has none.
status pin(device &on, const void *start, std::size_t bytes, void *&for_kernels) noexcept;
/// Undoes one successful `pin` of the same range, after the device's commands have finished.
status unpin(device &on, const void *start, std::size_t bytes) noexcept;

// Kernels ------------------------------------------------------------------------------------------------------------

/// What is known of one kernel. Each has a static object of this type, which starts as zeros.
struct kernel {
  const abi::kernel *code;
  abi::image *image;
  struct {
    void *function;
    void *fast_function, *tolerant_function; ///< null if there is no such variant
    std::uint32_t max_items;
    std::uint32_t fast_max_items, tolerant_max_items; ///< zero without that variant, which may need more registers
  } cuda[max_devices];
};

/// Fills in `found` at the first call; later ones cost one load.
status find_kernel(kernel &found, abi::image &image, const char *name) noexcept;

/// Loads the kernel for a device, and gives the size of its largest group there.
status load_kernel(device &on, kernel &which, std::uint32_t &max_items) noexcept;

/// Checks a launch against the device and gives its shape. Extents have axis 0 fastest, and none of `global` is zero.
/// Without `local` it chooses groups that cover `global`, and may reach beyond it.
status shape_launch(device &on, kernel &which, const std::size_t *global, const std::size_t *local,
                    std::size_t local_bytes, abi::geometry &shape) noexcept;

// Commands -----------------------------------------------------------------------------------------------------------

struct queue;
struct task;
struct timing;

/// Names a submitted command. It owns nothing, and stays valid for ever. All zeros is a command that has finished.
struct event {
  queue *owner;
  task *scheduled; ///< null if the command went straight to the device
  std::uint64_t serial;
};

enum class command_kind { nothing, launch, copy, fill, prefetch, host_task, await, gate, native_launch };

inline constexpr std::size_t max_payload = 4096;
inline constexpr std::size_t payload_alignment = 128;

struct command {
  command_kind kind;
  std::uint32_t payload_size;
  const void *payload; ///< a launch's closure, or a fill's pattern; `submit` copies it
  kernel *code;
  abi::geometry shape;
  std::uint32_t local_bytes;
  void *target;
  const void *source;
  std::size_t bytes;
  void (*call)(
      void *target) noexcept; ///< a host task, called exactly once if `submit` succeeds; or the end of a native launch
  timing *times;              ///< null, or where to note when it ran
  /// Null, or what runs a launch in the scheduler's place once it is ready. It must not block.
  void (*hand_over)(task &ready) noexcept;
  bool is_fast;      ///< whether a launch may take its fast variant; `submit` decides
  bool is_tolerable; ///< likewise for CUDA's tolerant variant
};

/// The commands that another has to wait for.
struct dependencies {
  static constexpr unsigned capacity = 6;
  event list[capacity];
  unsigned count = 0;
};

/// Adds a dependency of a command for `user`. Any number fit: a full list is folded into one event.
status depend(dependencies &all, queue *user, event on) noexcept;

status open_queue(device &on, bool in_order, queue *&opened) noexcept;
/// Blocks only for a queue from `adopt_queue`. The queue's commands still run.
void close_queue(queue &closed) noexcept;
/// For an event of no queue, the back end of the default device.
backend backend_of(event of) noexcept;

/// Allocates nothing. It blocks only while the runtime holds as many commands as it can.
status submit(queue &to, const command &work, const dependencies &after, event &submitted) noexcept;

/// Makes the later commands of `later` wait for all that `earlier` has been given. Both are in order. `followed` starts
/// as zeros and belongs to the pair; it spares the command when `earlier` has been given nothing new.
status follow(queue &later, queue &earlier, event &followed) noexcept;

/// These fail if the device has, or if an earlier command of the queue could not be started.
status wait(queue &on) noexcept;
status wait(event on) noexcept;

enum class progress { submitted, running, complete };
status poll(event of, progress &state) noexcept;
/// Of the queue's newest command.
status poll(queue &of, progress &state) noexcept;

/// Stores up to `room` of the unfinished commands that one waits for directly, and returns how many there are. A command
/// that went straight to a GPU has none.
std::size_t list_waits(event of, event *found, std::size_t room) noexcept;
/// The host task that this thread is running, or an event that has finished.
event running_host_task() noexcept;

/// Whether a command is known to finish no later than one submitted after it. It asks no device, and makes nothing run.
bool finishes_before(event earlier, event later) noexcept;

/// Adds an event that follows `after`, and stays unfinished until `open_gate`. `wait_at_gate` must come between.
status close_gate(const dependencies &after, event &gate) noexcept;
/// Waits for the gate's dependencies.
status wait_at_gate(event gate) noexcept;
void open_gate(event gate) noexcept;

// Profiling ----------------------------------------------------------------------------------------------------------

struct timestamps {
  std::uint64_t submit, start, end; ///< nanoseconds
};

/// A counted record for one command, with one reference.
status make_timing(timing *&made) noexcept;
/// A record with one reference, for a command that does nothing. It needs no profiling, and can be made after the seal.
timing &make_instant() noexcept;
void retain(timing &times) noexcept;
void release(timing &times) noexcept;
std::uint64_t submit_time(const timing &times) noexcept;
/// The command must have finished.
status read_timing(timing &times, timestamps &read) noexcept;
/// From the start of one finished command to that of another, by the device's own clock.
status milliseconds_between(timing &first, timing &second, double &time) noexcept;

// Recorded sequences -------------------------------------------------------------------------------------------------

struct recording;

/// From here to `end_recording`, this thread's commands for `on` may be held back and sent together. Any other call
/// that could tell the difference sends them first. `kept` starts as null, and remembers the previous run.
/// `began` is false, and there is nothing to end, if the queue gains nothing or the thread is already recording.
status begin_recording(queue &on, recording *&kept, bool &began) noexcept;
/// Sends what this thread has held back.
status flush_recording() noexcept;
status end_recording() noexcept;
void discard(recording *kept) noexcept;

} // namespace sheath::runtime
