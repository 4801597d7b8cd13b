// Counts what a program allocates, on any thread, from sheath::seal() until it first calls printf.
// Link it with -Wl,--wrap=_ZN6sheath4sealEv,--wrap=printf. What a driver allocates is counted apart.
#include <algorithm>
#include <atomic>
#include <cerrno>
#include <cstdarg>
#include <cstdio>
#include <execinfo.h>
#include <link.h>
#include <span>
#include <sys/syscall.h>
#include <unistd.h>

namespace {

std::atomic<bool> is_counting{false};
std::atomic<long> own{0}, drivers{0};

/// The addresses of the libraries that the program starts with. A driver is opened later.
std::pair<std::uintptr_t, std::uintptr_t> own_code[64];

[[gnu::constructor(101)]] void note_own_code() {
  auto *next = own_code;
  dl_iterate_phdr(
      [](dl_phdr_info *object, std::size_t, void *place) {
        auto *&to = *static_cast<decltype(next) *>(place);
        for (const ElfW(Phdr) &part : std::span(object->dlpi_phdr, object->dlpi_phnum))
          if (part.p_type == PT_LOAD && (part.p_flags & PF_X) != 0)
            *to++ = {object->dlpi_addr + part.p_vaddr, part.p_memsz};
        return 0;
      },
      static_cast<void *>(&next));
}

bool is_called_by_driver() {
  void *frames[32];
  return std::any_of(frames, frames + backtrace(frames, std::size(frames)), [](void *frame) {
    return std::ranges::none_of(
        own_code, [&](const auto &part) { return reinterpret_cast<std::uintptr_t>(frame) - part.first < part.second; });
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
