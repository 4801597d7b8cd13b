// What the kernels of generate_mixes.py are made of, and the comparison of each with the same function on the host.
#pragma once

#include <sycl/sycl.hpp>

#include <cstdint>
#include <cstdio>
#include <vector>

using cell = unsigned;

constexpr unsigned items = 32, groups = 2, cells = 8, slots = 4;

inline constexpr cell table[cells] = {11, 13, 17, 19, 23, 29, 31, 37};
inline constexpr const cell *tables[slots] = {table + 3, table, table + 7, table + 1};

/// The memory of one work-item.
struct places {
  cell *global, *local;
  cell **in_global, **in_local;
};

struct box {
  cell *first;
  cell weights[4];
  cell *list[slots];
  cell *second;
};

struct pair {
  cell *first, *second;
};

inline box make_box(cell *first, cell *second) { return {first, {}, {first, first, first, first}, second}; }
inline pair both(cell *first, cell *second) { return {first, second}; }
inline cell *or_else(cell *wanted, cell *otherwise) { return wanted != nullptr ? wanted : otherwise; }
inline std::uintptr_t as_integer(cell *pointer) { return reinterpret_cast<std::uintptr_t>(pointer); }
inline cell *as_pointer(std::uintptr_t integer) { return reinterpret_cast<cell *>(integer); }

inline cell *through_halves(cell *pointer) {
  const auto low = static_cast<unsigned>(as_integer(pointer)), high = static_cast<unsigned>(as_integer(pointer) >> 32);
  return as_pointer(std::uintptr_t{high} << 32 | low);
}

inline cell *through_bytes(cell *pointer, cell shift) {
  unsigned char bytes[12];
  __builtin_memcpy(bytes + shift % 4, static_cast<const void *>(&pointer), sizeof pointer);
  cell *copy = nullptr;
  for (unsigned i = 0; i < sizeof copy; ++i)
    reinterpret_cast<unsigned char *>(&copy)[i] = bytes[shift % 4 + i];
  return copy;
}

inline cell *through_union(cell *pointer) {
  const union {
    cell *as_address;
    double as_real;
  } bits{pointer};
  return __builtin_bit_cast(cell *, bits.as_real);
}

/// `to`, as an offset from `from`.
inline cell *through_distance(cell *from, cell *to) {
  return as_pointer(as_integer(from) + (as_integer(to) - as_integer(from)));
}

inline cell sum_of(const cell *values) {
  cell sum = 0;
  for (unsigned i = 0; i < cells; ++i)
    sum = sum * 7 + values[i];
  return sum;
}

inline cell space_number(cell *pointer, [[maybe_unused]] const places &m) {
#ifdef __SYCL_DEVICE_ONLY__
  using space = sycl::access::address_space;
  constexpr auto plain = sycl::access::decorated::no;
  return (sycl::address_space_cast<space::global_space, plain>(pointer) == pointer) +
         2 * (sycl::address_space_cast<space::local_space, plain>(pointer) == pointer) +
         4 * (sycl::address_space_cast<space::private_space, plain>(pointer) == pointer);
#else
  const auto is_in = [&](cell *first) { return as_integer(pointer) - as_integer(first) < cells * sizeof(cell); };
  return is_in(m.global) ? 1 : is_in(m.local) ? 2 : 4;
#endif
}

/// SYCL allows no atomics in private memory.
inline cell add_atomically(cell *pointer, cell more) {
  return sycl::atomic_ref<cell, sycl::memory_order::relaxed, sycl::memory_scope::work_group>(*pointer).fetch_add(more);
}

template <auto Kernel>
cell run_item(const places &m, unsigned item) {
  for (unsigned i = 0; i < cells; ++i)
    m.local[i] = item * 100 + i;
  for (unsigned i = 0; i < slots; ++i)
    m.in_local[i] = m.local + i;
  const cell result = Kernel(m, item * 2654435761U >> 7);
  return result + 3 * sum_of(m.local) + 5 * sum_of(m.global);
}

/// Prints a digest of the results, and returns whether the host has the same.
template <auto Kernel>
bool agrees(sycl::queue &queue, unsigned seed) {
  constexpr unsigned count = items * groups;
  cell *global = sycl::malloc_shared<cell>(count * cells, queue), *results = sycl::malloc_shared<cell>(count, queue);
  cell **in_global = sycl::malloc_shared<cell *>(count * slots, queue);
  const auto reset = [&] {
    for (unsigned i = 0; i < count * cells; ++i)
      global[i] = i * i;
    for (unsigned i = 0; i < count * slots; ++i)
      in_global[i] = global + i / slots * cells + i % slots;
  };
  reset();
  queue.submit([&](sycl::handler &handler) {
    const sycl::local_accessor<cell> local(items * cells, handler);
    const sycl::local_accessor<cell *> in_local(items * slots, handler);
    handler.parallel_for(sycl::nd_range<1>(count, items), [=](sycl::nd_item<1> at) {
      const unsigned item = at.get_global_id(0), near = at.get_local_id(0);
      results[item] = run_item<Kernel>(
          {global + item * cells, &local[near * cells], in_global + item * slots, &in_local[near * slots]}, item);
    });
  });
  queue.wait();
  reset();
  cell digest = 0;
  bool is_same = true;
  for (unsigned item = 0; item < count; ++item) {
    cell local[cells], *in_local[slots];
    is_same &=
        results[item] == run_item<Kernel>({global + item * cells, local, in_global + item * slots, in_local}, item);
    digest = digest * 31 + results[item];
  }
  std::printf("kernel %u: %08x%s\n", seed, digest, is_same ? "" : " DIFFERS from the host");
  sycl::free(global, queue);
  sycl::free(results, queue);
  sycl::free(static_cast<void *>(in_global), queue);
  return is_same;
}
