// Checks for the programs that test SYCL. They work on whichever device is the default.
#pragma once

#include <sycl/sycl.hpp>

#include <cstdio>
#include <cstdlib>

inline int failures = 0;

inline void report(bool holds, const char *file, int line, const char *text) {
  if (!holds && ++failures <= 20)
    std::printf("%s:%d: failed: %s\n", file, line, text);
}

#define EXPECT(...) report((__VA_ARGS__), __FILE__, __LINE__, #__VA_ARGS__)

#ifdef __cpp_exceptions
template <class Function>
sycl::errc error_of(const Function &function) {
  try {
    function();
  } catch (const sycl::exception &error) {
    return static_cast<sycl::errc>(error.code().value());
  }
  return sycl::errc::success;
}
#define EXPECT_ERROR(code, ...) EXPECT(error_of([&] { __VA_ARGS__; }) == sycl::errc::code)
#endif

/// Zeroed shared memory, which is freed with it.
template <class T>
struct shared_array {
  shared_array(sycl::queue &on, std::size_t count) : queue(on), data(sycl::malloc_shared<T>(count, on)) {
    queue.memset(data, 0, count * sizeof(T)).wait();
  }
  shared_array(const shared_array &) = delete;
  ~shared_array() { sycl::free(data, queue); }

  T &operator[](std::size_t index) const { return data[index]; }

  sycl::queue queue;
  T *data;
};

/// Notes the line of a check that fails in a kernel.
struct verdict {
  void expect(bool holds, int line) const {
    if (!holds)
      sycl::atomic_ref<int, sycl::memory_order::relaxed, sycl::memory_scope::device>(*failed_line).store(line);
  }
  int *failed_line;
};

#define DEVICE_EXPECT(...) checks.expect((__VA_ARGS__), __LINE__)

/// Calls `submit(verdict)`, waits, and reports a check that failed in its kernels.
template <class Submit>
void on_device(sycl::queue &queue, const Submit &submit) {
  const shared_array<int> line(queue, 1);
  submit(verdict{line.data});
  queue.wait();
  report(line[0] == 0, __BASE_FILE__, line[0], "a check in a kernel");
}

/// Runs `body(verdict, zero)` on the host and in a kernel. The compiler cannot see that `zero` is 0.
template <class Body>
void on_both(sycl::queue &queue, const Body &body) {
  int line = 0;
  const int zero = failures < 0;
  body(verdict{&line}, zero);
  report(line == 0, __BASE_FILE__, line, "a check on the host");
  on_device(queue, [&](verdict checks) { queue.single_task([=] { body(checks, zero); }); });
}

inline int finish() {
  std::printf("%s: %s\n", __BASE_FILE__, failures == 0 ? "passed" : "FAILED");
  return failures == 0 ? EXIT_SUCCESS : EXIT_FAILURE;
}
