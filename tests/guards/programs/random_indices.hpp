// Runs a kernel on the host, to see exactly which elements it touches. On the device it must then pass with just that
// much memory, and be stopped with one element less at either end.
#pragma once

#include <sycl/sycl.hpp>

#include <algorithm>
#include <cstdint>
#include <cstdio>
#include <random>

namespace random_indices {

inline constexpr int own_length = 8;
inline constexpr int room = 1 << 14;

struct place {
  unsigned local_x, local_y, group_x, group_y, items_x, items_y, groups_x, groups_y;
};

struct arguments {
  int n, m;
  unsigned u;
  std::size_t s;
  const int *in; ///< eight values
};

struct observed {
  std::int64_t lowest = INT64_MAX, highest = INT64_MIN;
  bool overruns_own = false;
  int rounds = 0;
};

struct on_host {
  observed &seen;

  void write(std::int64_t index) const {
    // An index is scaled in 64 bits, so those at a distance of 2 to the 62 are the same element.
    index = static_cast<std::int64_t>(static_cast<std::uint64_t>(index) * sizeof(int)) / 4;
    seen.lowest = std::min(seen.lowest, index);
    seen.highest = std::max(seen.highest, index);
  }
  void write_own(int * /*own*/, std::int64_t index) const {
    seen.overruns_own |= static_cast<std::uint64_t>(index) * sizeof(int) >= own_length * sizeof(int);
  }
  bool goes_on() const { return ++seen.rounds < most_rounds; }

  static constexpr int most_rounds = 20'000;
};

struct on_device {
  int *out;

  void write(std::int64_t index) const { out[index] = 1; }
  static void write_own(int *own, std::int64_t index) { own[index] = 1; }
  static bool goes_on() { return true; }
};

class tester {
public:
  template <class Kernel>
  void test(const char *name, Kernel kernel) {
    for (int trial = 0; trial < 60; ++trial) {
      const place shape = random_shape(trial);
      const arguments given = random_arguments(trial);
      const observed seen = observe(kernel, shape, given);
      if (seen.rounds >= on_host::most_rounds)
        continue;
      const auto expect = [&](int *out, bool must_stop) {
        ++(must_stop ? stops_ : passes_);
        if (is_stopped(kernel, shape, given, out) == must_stop)
          return;
        ++wrong_;
        std::printf("WRONG: %s in trial %d was %s; it touches %ld to %ld\n", name, trial,
                    must_stop ? "not stopped" : "stopped", seen.lowest, seen.highest);
      };
      const bool is_far = seen.lowest < -room || seen.highest >= room;
      expect(memory_ + room, is_far || seen.overruns_own);
      if (is_far || seen.overruns_own || seen.lowest > seen.highest)
        continue;
      for (const int missing : {0, 1}) {
        if (seen.highest >= 0)
          expect(memory_ + 2 * room - (seen.highest + 1) + missing, missing != 0);
        if (seen.lowest < 0)
          expect(memory_ - seen.lowest - missing, missing != 0);
      }
    }
  }

  int finish() {
    std::printf("%d launches that must pass, %d that must stop, %d wrong\n", passes_, stops_, wrong_);
    sycl::free(memory_, queue_);
    sycl::free(in_, queue_);
    return wrong_ == 0 ? 0 : 1;
  }

private:
  place random_shape(int trial) {
    const auto up_to = [&](unsigned most) { return static_cast<unsigned>(random_() % most + 1); };
    const bool is_flat = trial % 2 == 0;
    return {0, 0, 0, 0, trial % 3 == 0 ? 32 : up_to(9), is_flat ? 1 : up_to(3), up_to(4), is_flat ? 1 : up_to(3)};
  }

  int random_number(bool is_extreme) {
    constexpr int extremes[] = {INT32_MAX, INT32_MAX - 3, INT32_MIN, INT32_MIN + 2, -1, -7, 65536, 1 << 30, 255, 0};
    return is_extreme && random_() % 2 == 0 ? extremes[random_() % std::size(extremes)]
                                            : static_cast<int>(random_() % (random_() % 2 == 0 ? 9 : 70));
  }

  arguments random_arguments(int trial) {
    const bool is_extreme = trial % 4 == 3;
    std::generate_n(in_, 8, [&] { return random_number(is_extreme); });
    return {random_number(is_extreme), random_number(is_extreme), static_cast<unsigned>(random_number(is_extreme)),
            static_cast<std::size_t>(random_number(is_extreme)), in_};
  }

  template <class Kernel>
  static observed observe(Kernel kernel, place at, const arguments &given) {
    observed seen;
    for (at.group_y = 0; at.group_y < at.groups_y; ++at.group_y)
      for (at.group_x = 0; at.group_x < at.groups_x; ++at.group_x)
        for (at.local_y = 0; at.local_y < at.items_y; ++at.local_y)
          for (at.local_x = 0; at.local_x < at.items_x; ++at.local_x)
            kernel(at, given, on_host{seen});
    return seen;
  }

  template <class Kernel>
  bool is_stopped(Kernel kernel, const place &shape, const arguments &given, int *out) {
    const sycl::range<2> items(shape.items_y, shape.items_x);
    try {
      queue_
          .parallel_for(sycl::nd_range<2>(sycl::range<2>(shape.groups_y, shape.groups_x) * items, items),
                        [=](sycl::nd_item<2> item) {
                          const auto word = [](std::size_t value) { return static_cast<unsigned>(value); };
                          const place at{word(item.get_local_id(1)),    word(item.get_local_id(0)),
                                         word(item.get_group(1)),       word(item.get_group(0)),
                                         word(item.get_local_range(1)), word(item.get_local_range(0)),
                                         word(item.get_group_range(1)), word(item.get_group_range(0))};
                          kernel(at, given, on_device{out});
                        })
          .wait();
    } catch (const sycl::exception &stopped) {
      return stopped.code() == sycl::errc::kernel;
    }
    return false;
  }

  sycl::queue queue_;
  int *memory_ = sycl::malloc_device<int>(std::size_t{2} * room, queue_);
  int *in_ = sycl::malloc_host<int>(8, queue_);
  std::mt19937 random_{1}; // NOLINT(bugprone-random-generator-seed): every run must be the same
  int passes_ = 0, stops_ = 0, wrong_ = 0;
};

} // namespace random_indices
