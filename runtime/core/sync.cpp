#include "core/sync.hpp"

#include "core/processor.hpp"

#include <algorithm>
#include <climits>
#include <csignal>
#include <cstring>
#include <linux/futex.h>
#include <pthread.h>
#include <sys/syscall.h>
#include <unistd.h>

namespace sheath::runtime {
namespace {

/// Longer than the host's work between two steps of a pipeline, and short enough not to count as load.
constexpr std::uint64_t spin_nanoseconds = 100'000;
constexpr std::size_t stack_bytes = std::size_t{64} << 20;

void relax(int times) {
  for (int i = 0; i < times; ++i)
    pause_in_spin();
}

} // namespace

void short_mutex::lock() {
  for (int attempt = 0; attempt < 200; ++attempt) {
    if (mutex_.try_lock())
      return;
    relax(4);
  }
  mutex_.lock();
}

void signal::wait(std::uint32_t seen) {
  const std::uint64_t give_up = now() + spin_nanoseconds;
  do {
    relax(16);
    if (count_.load() != seen)
      return;
  } while (now() < give_up);

  ++sleeping_;
  while (count_.load() == seen)
    syscall(SYS_futex, &count_, FUTEX_WAIT_PRIVATE, seen, nullptr, nullptr, 0);
  --sleeping_;
}

void signal::sleep_until(std::uint32_t seen, std::uint64_t due) {
  const timespec until{static_cast<time_t>(due / 1'000'000'000), static_cast<long>(due % 1'000'000'000)};
  ++sleeping_;
  syscall(SYS_futex, &count_, FUTEX_WAIT_BITSET_PRIVATE, seen, &until, nullptr, FUTEX_BITSET_MATCH_ANY);
  --sleeping_;
}

void signal::notify(std::uint64_t sleepers) {
  ++count_;
  if (sleeping_.load() != 0)
    syscall(SYS_futex, &count_, FUTEX_WAKE_PRIVATE, std::min<std::uint64_t>(sleepers, INT_MAX), nullptr, nullptr, 0);
}

status start_thread(const char *name, void *(*body)(void *)) {
  refuse_if_sealed("starting a thread");
  sigset_t blocked;
  sigset_t before;
  sigfillset(&blocked);
  for (const int synchronous : {SIGSEGV, SIGBUS, SIGFPE, SIGILL, SIGTRAP, SIGABRT, SIGPROF})
    sigdelset(&blocked, synchronous);
  pthread_sigmask(SIG_SETMASK, &blocked, &before);

  pthread_attr_t attributes;
  pthread_attr_init(&attributes);
  pthread_attr_setstacksize(&attributes, stack_bytes);
  pthread_t thread{};
  const int error = pthread_create(&thread, &attributes, body, nullptr);
  pthread_attr_destroy(&attributes);
  pthread_sigmask(SIG_SETMASK, &before, nullptr);
  if (error != 0)
    return fail(status::runtime, "cannot start a thread: %s", std::strerror(error));
  pthread_setname_np(thread, name);
  pthread_detach(thread);
  return status::success;
}

} // namespace sheath::runtime
