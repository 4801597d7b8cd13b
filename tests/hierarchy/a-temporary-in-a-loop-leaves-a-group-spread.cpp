// A temporary of a work-item's scope is carried round the group's loop, but nothing reads it there.
// RUN: sheath++ --targets=cpu -fno-guards -S -emit-llvm %s -o - | FileCheck %s
// CHECK: define {{.*}}weigh.avx2.x8(
#include <sycl/sycl.hpp>

void weigh_all(sycl::handler &commands, sycl::accessor<sycl::float4> in, sycl::accessor<sycl::float3> out,
               std::size_t count, std::size_t size) {
  const sycl::local_accessor<sycl::float4> tile(size, commands);
  commands.parallel_for_work_group<class weigh>(sycl::range(count / size), sycl::range(size), [=](sycl::group<1> own) {
    sycl::private_memory<sycl::float4> home(own);
    sycl::private_memory<sycl::float3> sum(own);
    own.parallel_for_work_item([&](sycl::h_item<1> item) {
      sum(item) = sycl::float3(0);
      home(item) = in[item.get_global_id(0)];
    });
    for (std::size_t first = 0; first < count; first += size) {
      own.parallel_for_work_item(
          [&](sycl::h_item<1> item) { tile[item.get_local_id(0)] = in[first + item.get_local_id(0)]; });
      own.parallel_for_work_item([&](sycl::h_item<1> item) {
        for (std::size_t other = 0; other < size; ++other) {
          const sycl::float4 one = tile[other];
          const sycl::float3 place{one.x(), one.y(), one.z()};
          if (item.get_global_id(0) != first + other)
            sum(item) += one.w() * sycl::rsqrt(one.x() + home(item).x()) * place;
        }
      });
    }
    own.parallel_for_work_item([&](sycl::h_item<1> item) { out[item.get_global_id(0)] = sum(item); });
  });
}
