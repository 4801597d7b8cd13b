// Counts what a program allocates, on any thread, from sheath::seal() until it first calls printf.
// Link it with -Wl,--wrap=_ZN6sheath4sealEv,--wrap=printf. What the NVIDIA driver allocates is counted apart.
#include <algorithm>
#include <atomic>
#include <cerrno>
#include <cstdarg>
#include <cstdio>
#include <cstring>
#include <dlfcn.h>
#include <execinfo.h>
#include <sys/syscall.h>
#include <unistd.h>

namespace {

std::atomic<bool> is_counting{false};
std::atomic<long> own{0}, drivers{0};

bool is_called_by_driver() {
  void *frames[32];
  return std::any_of(frames, frames + backtrace(frames, 32), [](void *frame) {
    Dl_info object{};
    return dladdr(frame, &object) != 0 && std::strstr(object.dli_fname, "libcuda") != nullptr;
  });
}

void count() {
  if (is_counting)
    ++(is_called_by_driver() ? drivers : own);
}

} // namespace

// NOLINTBEGIN(bugprone-reserved-identifier, readability-identifier-naming): the names are the linker's and glibc's
extern "C" {

void *__libc_malloc(std::size_t);
void *__libc_calloc(std::size_t, std::size_t);
void *__libc_realloc(void *, std::size_t);
void *__libc_memalign(std::size_t, std::size_t);
void __real__ZN6sheath4sealEv();

void *malloc(std::size_t bytes) noexcept { return count(), __libc_malloc(bytes); }
void *calloc(std::size_t number, std::size_t bytes) noexcept { return count(), __libc_calloc(number, bytes); }
void *realloc(void *old, std::size_t bytes) noexcept { return count(), __libc_realloc(old, bytes); }
void *memalign(std::size_t alignment, std::size_t bytes) noexcept { return count(), __libc_memalign(alignment, bytes); }
void *aligned_alloc(std::size_t alignment, std::size_t bytes) noexcept { return memalign(alignment, bytes); }

int posix_memalign(void **start, std::size_t alignment, std::size_t bytes) noexcept {
  *start = memalign(alignment, bytes);
  return *start != nullptr ? 0 : ENOMEM;
}

void *mmap(void *start, std::size_t bytes, int protection, int flags, int file, off_t offset) noexcept {
  count();
  return reinterpret_cast<void *>(syscall(SYS_mmap, start, bytes, protection, flags, file, offset));
}

void __wrap__ZN6sheath4sealEv() {
  __real__ZN6sheath4sealEv();
  is_called_by_driver(); // its first call loads the unwinder
  is_counting = true;
}

int __wrap_printf(const char *format, ...) {
  if (is_counting.exchange(false))
    std::fprintf(stdout, "allocations after the seal: %ld, and %ld in the driver\n", own.load(), drivers.load());
  std::va_list arguments;
  va_start(arguments, format);
  const int length = std::vprintf(format, arguments);
  va_end(arguments);
  return length;
}
}
// NOLINTEND(bugprone-reserved-identifier, readability-identifier-naming)
