#include "cpu/device.hpp"

#include "core/quarantine.hpp"
#include "cpu/execute.hpp"
#include "cpu/identity.hpp"
#include "cpu/workspace.hpp"

#include <algorithm>
#include <cstdio>
#include <cstdlib>
#include <cstring>
#include <fcntl.h>
#include <sched.h>
#include <sys/mman.h>
#include <unistd.h>

namespace sheath::runtime::cpu {
namespace {

constexpr std::size_t min_alignment = 256; // as CUDA's, which migrated code may rely on
constexpr std::size_t huge_page = std::size_t{2} << 20;
constexpr unsigned max_threads = 1024;

int level = 0; ///< an `abi::cpu_level`

status choose_level() {
  int asked = -1;
  SHEATH_TRY(read_setting("SHEATH_CPU_LEVEL", {"baseline", "avx2", "avx512"}, asked));
  if (asked > supported_level())
    return fail(status::invalid, "SHEATH_CPU_LEVEL asks for instructions that this processor lacks");
  level = asked >= 0 ? asked : supported_level();
  return status::success;
}

/// Reads the beginning of a file of the system into text that is all zeros.
template <std::size_t Size>
void read_start(const char *path, char (&text)[Size]) {
  if (const int file = open(path, O_RDONLY | O_CLOEXEC); file >= 0) {
    (void)!read(file, text, Size - 1);
    close(file);
  }
}

/// The processors that a container's quota amounts to.
unsigned quota_threads() {
  char text[64] = {};
  read_start("/sys/fs/cgroup/cpu.max", text);
  char *rest = nullptr;
  const unsigned long quota = std::strtoul(text, &rest, 10);
  const unsigned long period = std::strtoul(rest, nullptr, 10);
  return quota != 0 && period != 0 ? divide_up(quota, period) : max_threads;
}

status count_threads(std::uint32_t &threads) {
  cpu_set_t allowed;
  const long cores =
      sched_getaffinity(0, sizeof allowed, &allowed) == 0 ? CPU_COUNT(&allowed) : sysconf(_SC_NPROCESSORS_ONLN);
  long number = std::clamp<long>(cores, 1, quota_threads());
  SHEATH_TRY(read_number("SHEATH_CPU_THREADS", max_threads, number));
  threads = number;
  return status::success;
}

class processor final : public device {
public:
  status open_stream(stream *&opened) override {
    opened = nullptr;
    return status::success;
  }

  status allocate(allocation &request, std::size_t alignment, void *&block) override {
    const bool large = request.bytes >= 2 * huge_page;
    // Large arrays begin at different offsets, or streams through several of them would fight for one cache set.
    const std::size_t skew = large ? round_up(next_skew_++ % 16 * 4352, std::max(alignment, min_alignment)) : 0;
    const auto succeeds = [&] {
      const std::size_t bytes = skew + request.bytes + allocation_gap;
      return posix_memalign(&block, std::max(alignment, large ? huge_page : min_alignment), bytes) == 0;
    };
    if (request.bytes > info.global_bytes || !(succeeds() || (release_held_memory() && succeeds())))
      return fail(status::memory_allocation, "the host has no room for %zu bytes", request.bytes);
    if (large)
      madvise(block, request.bytes + skew, MADV_HUGEPAGE);
    request.start = static_cast<char *>(block) + skew;
    return status::success;
  }

  status release(memory_kind /*kind*/, void *block) override {
    std::free(block);
    return status::success;
  }

  bool keep_only_addresses(const allocation &freed) override {
    const auto page = static_cast<std::uintptr_t>(sysconf(_SC_PAGESIZE));
    const std::size_t before = round_up(address_of(freed.start), page) - address_of(freed.start);
    return madvise(static_cast<char *>(freed.start) + before, (freed.bytes - before) / page * page, MADV_DONTNEED) == 0;
  }

  status free_memory(std::size_t &bytes) override {
    constexpr char label[] = "MemAvailable:";
    char text[512] = {};
    read_start("/proc/meminfo", text);
    const char *line = std::strstr(text, label);
    bytes = line != nullptr ? std::strtoul(line + sizeof label - 1, nullptr, 10) << 10
                            : sysconf(_SC_AVPHYS_PAGES) * sysconf(_SC_PAGESIZE);
    return status::success;
  }

  status settle() override { return status::success; }

  status pin(const void *start, std::size_t /*bytes*/, void *&for_kernels) override {
    for_kernels = const_cast<void *>(start);
    return status::success;
  }

  status unpin(const void * /*start*/, std::size_t /*bytes*/) override { return status::success; }

  status prepare(std::span<abi::image *const> images) override {
    std::size_t most = info.local_bytes;
    for (const abi::image *image : images)
      for (const abi::kernel &code : kernels_of(*image))
        most = std::max(most, workspace_bytes(code, abi::max_group_size, info.local_bytes));
    reserve_workspaces(most, info.compute_units);
    return status::success;
  }

  status load(kernel &which, std::uint32_t &max_items) override {
    if (entry_of(*which.code, false) == nullptr)
      return fail(status::kernel_not_supported,
                  "kernel %s was not built for the CPU (%s); add cpu to the --targets of sheath++",
                  which.code->source_name, info.architecture);
    max_items = std::min(which.code->max_items, abi::max_group_size);
    return status::success;
  }

  /// Long groups make long vector loops, but each thread should get several.
  std::uint32_t preferred_items(std::uint64_t work_items) const override {
    const std::uint64_t share = work_items / (std::uint64_t{4} * info.compute_units);
    const std::uint64_t least = std::min<std::uint64_t>(divide_up(work_items, info.compute_units), abi::sub_group_size);
    return std::clamp<std::uint64_t>(share, least, abi::max_group_size);
  }

private:
  std::atomic<std::size_t> next_skew_{0};
};

} // namespace

abi::cpu_entry entry_of(const abi::kernel &code, bool may_be_fast) {
  if (may_be_fast && code.cpu_fast[level] != nullptr)
    return code.cpu_fast[level];
  for (int each = level; each >= 0; --each)
    if (code.cpu[each] != nullptr)
      return code.cpu[each];
  return nullptr;
}

status discover(device_list &found) {
  device_info &info = immortal<processor>().info;
  SHEATH_TRY(choose_level());
  SHEATH_TRY(count_threads(info.compute_units));
  identify(info, level);
  std::snprintf(info.driver, sizeof info.driver, "%s", SHEATH_VERSION);
  info.kind = backend::cpu;
  std::ranges::fill(info.max_items, abi::max_group_size);
  info.local_bytes = 256 << 10;
  info.global_bytes = static_cast<std::uint64_t>(sysconf(_SC_PHYS_PAGES)) * sysconf(_SC_PAGESIZE);
  info.cache_bytes = std::max(0L, sysconf(_SC_LEVEL2_CACHE_SIZE));
  info.shares_host_memory = info.reaches_host_memory = info.shares_atomics = true;
  found.devices[found.count++] = &immortal<processor>();
  return status::success;
}

} // namespace sheath::runtime::cpu
