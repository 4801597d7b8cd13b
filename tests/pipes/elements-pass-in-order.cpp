// RUN: sheath++ --targets=cpu,compute_75 %s -o %t
// RUN: env SHEATH_DEVICE=cpu %t
// RUN: env SHEATH_DEVICE=cpu SHEATH_CPU_THREADS=1 %t
// RUN: env SHEATH_DEVICE=cpu SHEATH_CPU_THREADS=5 SHEATH_CPU_QUEUE=deferred %t
#include "../sycl/check.hpp"

#include <numeric>

using namespace sycl;

namespace {

constexpr auto reads = access::mode::read;
constexpr auto writes = access::mode::write;
constexpr auto blocking = access::target::blocking_pipe;

/// The consumer comes first, and every stage but the ends is submitted from a loop.
void a_long_chain(queue &queue, std::size_t capacity) {
  constexpr int stages = 40, count = 3000;
  const shared_array<int> out(queue, count);
  std::vector<sycl::pipe<int>> links;
  for (int i = 0; i <= stages; ++i)
    links.emplace_back(capacity);
  queue.submit([&](handler &group) {
    const auto from = links.back().get_access<reads, blocking>(group);
    group.parallel_for(count, [=, out = out.data](id<1> i) { from >> out[i]; });
  });
  for (int i = stages; i-- > 0;)
    queue.submit([&](handler &group) {
      const auto from = links[i].get_access<reads, blocking>(group);
      const auto to = links[i + 1].get_access<writes, blocking>(group);
      group.single_task([=] {
        for (int k = 0; k < count; ++k)
          to << from.read() + 1;
      });
    });
  queue.submit([&](handler &group) {
    const auto to = links.front().get_access<writes, blocking>(group);
    group.parallel_for(nd_range<1>(count, 100), [=](nd_item<1> item) {
      group_barrier(item.get_group());
      to.write(3 * static_cast<int>(item.get_global_id(0)));
    });
  });
  links.clear();
  queue.wait();
  for (int i = 0; i < count; ++i)
    EXPECT(out[i] == 3 * i + stages);
}

struct odd {
  char tag;
  double weight;
};
struct row {
  unsigned char bytes[203];
};

void elements_of_any_size_without_blocking(queue &queue) {
  static_pipe<odd, 3> small;
  static_pipe<row, 1> large;
  const shared_array<double> sum(queue, 1);
  queue.submit([&](handler &group) {
    const auto first = small.get_access<writes>(group);
    const auto second = large.get_access<writes>(group);
    group.single_task([=] {
      for (int i = 0; i < 50; ++i) {
        row made{};
        made.bytes[i] = 1;
        made.bytes[202] = i;
        while (!first.write({2, i * 0.5})) {
        }
        while (second.full()) {
        }
        second << made;
      }
    });
  });
  queue.submit([&](handler &group) {
    const auto first = small.get_access<reads>(group);
    const auto second = large.get_access<reads>(group);
    group.single_task([=, sum = sum.data] {
      for (int i = 0; i < 50; ++i) {
        odd one{};
        row other{};
        while (!(first >> one)) {
        }
        while (!second.read(other)) {
        }
        *sum += one.tag * one.weight + other.bytes[i] + other.bytes[202];
      }
    });
  });
  queue.wait();
  EXPECT(sum[0] == 2 * 1225 + 50);
}

void a_pipe_keeps_its_elements_between_kernels(queue &queue) {
  const sycl::pipe<short> kept{4};
  const auto offer = [&](short first, int taken) {
    on_device(queue, [&](verdict checks) {
      queue.submit([&](handler &group) {
        const auto to = kept.get_access<writes>(group);
        group.single_task([=] {
          for (int i = 0; i < 3; ++i)
            DEVICE_EXPECT(static_cast<bool>(to.write(first + i)) == (i < taken));
        });
      });
    });
  };
  offer(10, 3);
  EXPECT(kept.size() == 3 && !kept.full() && kept.capacity() == 4);
  offer(13, 1);
  EXPECT(kept.full());
  on_device(queue, [&](verdict checks) {
    queue.submit([&](handler &group) {
      const auto from = kept.get_access<reads>(group);
      group.single_task([=] {
        short value = 0;
        for (int i = 0; i < 4; ++i)
          DEVICE_EXPECT(from.size() == 4U - i && from.read(value) && value == 10 + i);
        DEVICE_EXPECT(from.empty() && !from.read(value) && value == 13);
      });
    });
  });
  EXPECT(kept.empty());
}

void reservations_commit_in_order(queue &queue) {
  static_pipe<int, 5> link;
  on_device(queue, [&](verdict checks) {
    queue.submit([&](handler &group) {
      const auto to = link.get_access<writes>(group);
      const auto from = link.get_access<reads>(group);
      group.single_task([=] {
        for (int round = 0; round < 3; ++round) {
          const auto first = to.reserve(2);
          {
            pipe_reservation<decltype(to)> second;
            DEVICE_EXPECT(!second && !to.reserve(4));
            second = to.reserve(1);
            const auto copy = second; // NOLINT(performance-unnecessary-copy-initialization)
            copy[0] = 3;
          }
          to << 4;
          first[1] = 2;
          first[0] = 1;
          DEVICE_EXPECT(first.size() == 2 && from.empty());
          first.commit();
          const auto all = from.reserve(4);
          DEVICE_EXPECT(all && all[0] == 1 && all[2] == 3 && *all.rbegin() == 4 && to.size() == 4);
          DEVICE_EXPECT(std::accumulate(all.begin(), all.end(), 0) == 10);
        }
      });
    });
  });
}

void groups_reserve_for_their_items(queue &queue) {
  constexpr std::size_t groups = 30, size = 8;
  sycl::pipe<std::size_t> link{11};
  const shared_array<std::size_t> out(queue, groups * size);
  queue.submit([&](handler &builder) {
    const auto to = link.get_access<writes, blocking>(builder);
    builder.parallel_for_work_group(range<1>(groups), range<1>(size), [=](group<1> own) {
      const auto room = to.reserve(size);
      own.parallel_for_work_item([&](h_item<1> item) { room[item.get_local_id(0)] = item.get_global_id(0); });
    });
  });
  queue.submit([&](handler &builder) {
    const auto from = link.get_access<reads, blocking>(builder);
    builder.single_task([=, out = out.data] {
      for (std::size_t done = 0; done < groups * size; done += 3) {
        const auto three = from.reserve(3);
        std::copy(three.begin(), three.end(), out + done);
      }
    });
  });
  queue.wait();
  for (std::size_t i = 0; i < groups * size; ++i)
    EXPECT(out[i] == i);
}

void misuse_has_its_code(queue &queue) {
  EXPECT(queue.get_device().has(aspect::ext_sheath_pipes));
  EXPECT_ERROR(invalid, sycl::pipe<int>(0));
  EXPECT_ERROR(memory_allocation, sycl::pipe<int>(SIZE_MAX / 2));
  static_pipe<int, 1> link;
  EXPECT_ERROR(accessor, queue.submit([&](handler &group) {
    link.get_access<writes>(group);
    group.host_task([] {});
  }));
}

} // namespace

int main() {
  queue queue;
  for (const std::size_t capacity : {1, 7, 512})
    a_long_chain(queue, capacity);
  elements_of_any_size_without_blocking(queue);
  a_pipe_keeps_its_elements_between_kernels(queue);
  reservations_commit_in_order(queue);
  groups_reserve_for_their_items(queue);
  misuse_has_its_code(queue);
  return finish();
}
