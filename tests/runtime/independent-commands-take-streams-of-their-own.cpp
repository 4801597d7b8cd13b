// RUN: sheath++ -O0 -I %root/tests --targets=cpu,compute_75 %s -o %t && on-stand-in %t
//
// The stand-in runs a stream only when something waits for it, so what has not run shows what was not waited for.
#include "sycl/check.hpp"

namespace {

sycl::event set(sycl::queue &queue, sycl::buffer<int> &out, sycl::buffer<int> &in, int *has_run) {
  return queue.submit([&](sycl::handler &group) {
    const sycl::accessor to(out, group, sycl::write_only, sycl::no_init);
    const sycl::accessor from(in, group, sycl::read_only);
    group.single_task([=] { to[0] = *has_run = from[0] + 1; });
  });
}

} // namespace

int main() {
  sycl::queue queue;
  const shared_array<int> has_run(queue, 3);
  int one = 1;
  sycl::buffer<int> first(&one, 1), second(&one, 1), left(1), right(1), last(1);
  set(queue, left, first, &has_run[0]);
  set(queue, right, second, &has_run[1]).wait();
  EXPECT(has_run[0] == 0 && has_run[1] == 2);

  set(queue, right, left, &has_run[1]);
  set(queue, last, right, &has_run[2]).wait();
  EXPECT(has_run[0] == 2 && has_run[1] == 3 && has_run[2] == 4);

  const shared_array<int> many(queue, 20);
  for (int i = 0; i < 20; ++i)
    queue.single_task([cell = &many[i]] { *cell = 1; });
  queue.wait();
  EXPECT(std::count(many.data, many.data + 20, 1) == 20);
  return finish();
}
