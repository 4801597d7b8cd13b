#include "cpu/workspace.hpp"

#include <algorithm>
#include <atomic>
#include <pthread.h>
#include <sys/mman.h>

namespace sheath::runtime::cpu {
namespace {

/// They are mapped generously, since only the pages that kernels touch count.
constexpr std::size_t least_bytes = std::size_t{64} << 20;

struct workspace {
  char *start = nullptr;
  std::size_t bytes = 0;
};

thread_local workspace own;

/// One mapping, from which each worker takes `reserved.bytes` if its own is too small.
workspace reserved;
std::atomic<int> reserved_left{0};

char *map(std::size_t bytes) {
  void *mapped = mmap(nullptr, bytes, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS | MAP_NORESERVE, -1, 0);
  if (mapped == MAP_FAILED)
    report_fault({status::memory_allocation, "no memory for the work-items of a group"});
  return static_cast<char *>(mapped);
}

// A key's destructor, unlike a thread_local's, leaves the main thread's memory for the destructors of globals.
void release(void * /*unused*/) {
  if (own.bytes != 0)
    munmap(own.start, own.bytes);
  own = {};
}

void grow(std::size_t bytes) {
  release(nullptr);
  if (const int left = is_sealed() && bytes <= reserved.bytes ? --reserved_left : -1; left >= 0) {
    own = {reserved.start + left * reserved.bytes, reserved.bytes};
    return;
  }
  refuse_if_sealed("making memory for the work-items of a group");
  static const pthread_key_t key = [] {
    pthread_key_t made{};
    pthread_key_create(&made, release);
    return made;
  }();
  own.bytes = std::max(bytes, least_bytes);
  own.start = map(own.bytes);
  pthread_setspecific(key, &own);
}

} // namespace

char *workspace_of(std::size_t bytes) {
  if (bytes > own.bytes)
    grow(bytes);
  return own.start;
}

void reserve_workspaces(std::size_t bytes, unsigned workers) {
  reserved.bytes = round_up(bytes, std::size_t{1} << 20);
  reserved.start = map(reserved.bytes * workers);
  reserved_left = static_cast<int>(workers);
  workspace_of(reserved.bytes);
}

bool has_workspace() { return !is_sealed() || own.bytes >= reserved.bytes; }

} // namespace sheath::runtime::cpu
