// Runs each piece of code twice: as it should be, and with one memory error, which must be reported at its line.
#pragma once

#include <sheath/portable/usm_buffer.hpp>
#include <sycl/sycl.hpp>

#include <cstdio>
#include <map>
#include <string>
#include <vector>

namespace seeded {

inline constexpr int group_size = 32;
inline constexpr int table[16] = {1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12, 13, 14, 15, 16};

struct triple {
  int x, y, z;
};

/// What a kernel works on. Each array has `n` elements, and `keys` holds valid indices.
struct data {
  int *a, *b, *keys;
  triple *points;
  int *middle;                 ///< of `a`
  int *gone;                   ///< in a run with an error, it has been freed
  int *nothing;                ///< in a run with an error, it is null
  sheath::USMBuffer<int> half; ///< the first half of `b`
  int n;
  int which; ///< of the kernel's cases
  int e;     ///< the size of the error, or 0
};

using atomic = sycl::atomic_ref<int, sycl::memory_order::relaxed, sycl::memory_scope::device>;

class tester {
public:
  sycl::queue queue{sycl::property::queue::in_order()};

  /// `code` gets the data, and submits commands.
  template <class Code>
  void test(const char *kind, int line, int n, int which, int error, Code code) {
    const std::string when_right = run(n, which, 0, code);
    const std::string when_wrong = run(n, which, error, code);
    const bool is_caught = when_wrong.find(":" + std::to_string(line) + ": ") != std::string::npos;
    ++count_;
    caught_ += is_caught ? 1 : 0;
    false_stops_ += when_right.empty() ? 0 : 1;
    kinds_[kind] += 1;
    if (!is_caught || !when_right.empty())
      std::printf("WRONG: line %d, %s: [%s] without the error, [%s] with it\n", line, kind, when_right.c_str(),
                  when_wrong.c_str());
  }

  int finish() const {
    std::printf("%d of %d errors of %zu kinds caught at their lines, %d false stops\n", caught_, count_, kinds_.size(),
                false_stops_);
    return caught_ == count_ && false_stops_ == 0 ? 0 : 1;
  }

private:
  template <class T>
  T *zeros(int n) {
    T *made = sycl::malloc_device<T>(n, queue);
    queue.memset(made, 0, n * sizeof(T)).wait();
    return made;
  }

  /// The message of the exception, if there is one.
  template <class Code>
  std::string run(int n, int which, int error, Code code) {
    data d{zeros<int>(n), zeros<int>(n), zeros<int>(n), zeros<triple>(n), nullptr, zeros<int>(n), nullptr, {}, n,
           which,         error};
    d.middle = d.a + n / 2;
    d.half = {d.b, static_cast<std::size_t>(n / 2)};
    d.nothing = error == 0 ? d.b : nullptr;
    std::vector<int> keys(n);
    for (int i = 0; i < n; ++i)
      keys[i] = n - 1 - i;
    queue.copy(keys.data(), d.keys, n).wait();
    if (error != 0)
      sycl::free(d.gone, queue);

    std::string message;
    try {
      code(d);
      queue.wait();
    } catch (const sycl::exception &stopped) {
      message = stopped.what();
    }
    for (void *each : std::initializer_list<void *>{d.a, d.b, d.keys, d.points, error == 0 ? d.gone : nullptr})
      sycl::free(each, queue);
    return message;
  }

  std::map<std::string, int> kinds_;
  int count_ = 0, caught_ = 0, false_stops_ = 0;
};

/// `kernel` gets the data, the item, a group's local memory, and accessors of `n` elements with one and two dimensions.
template <class Kernel>
void launch(sycl::queue &queue, const data &d, Kernel kernel) {
  sycl::buffer<int> row{sycl::range<1>(d.n)};
  sycl::buffer<int, 2> grid{sycl::range<2>(d.n / group_size, group_size)};
  queue
      .submit([&](sycl::handler &commands) {
        const sycl::local_accessor<int> tile(group_size, commands), next_tile(group_size, commands);
        const sycl::accessor in_row(row, commands);
        const sycl::accessor in_grid(grid, commands);
        commands.parallel_for(sycl::nd_range<1>(d.n, group_size), [=](sycl::nd_item<1> item) {
          next_tile[item.get_local_id(0)] = 0;
          kernel(d, item, tile, in_row, in_grid);
        });
      })
      .wait();
}

} // namespace seeded
