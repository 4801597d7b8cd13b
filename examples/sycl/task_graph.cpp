// Accessors alone order three kernels. The first two share no buffer, so they may run side by side.
#include <CL/sycl.hpp>

#include <iostream>

using namespace cl::sycl;

int main() {
  constexpr std::size_t rows = 300, columns = 400;
  queue work;
  buffer<double, 2> east({rows, columns});
  buffer<double, 2> north({rows, columns});
  buffer<double, 2> distance({rows, columns});

  work.submit([&](auto &group) {
    auto out = east.get_access<access::mode::write>(group);
    group.template parallel_for<class fill_east>({rows, columns}, [=](auto cell) { out[cell] = cell[1]; });
  });
  work.submit([&](auto &group) {
    auto out = north.get_access<access::mode::write>(group);
    group.template parallel_for<class fill_north>({rows, columns}, [=](auto cell) { out[cell] = cell[0]; });
  });
  work.submit([&](auto &group) {
    auto x = east.get_access<access::mode::read>(group);
    auto y = north.get_access<access::mode::read>(group);
    auto out = distance.get_access<access::mode::write>(group);
    group.template parallel_for<class measure>(
        {rows, columns}, [=](auto cell) { out[cell] = sycl::sqrt(x[cell] * x[cell] + y[cell] * y[cell]); });
  });

  // This waits for the third kernel, and so for all.
  auto result = distance.get_access<access::mode::read, access::target::host_buffer>();
  std::cout << result[3][4] << ' ' << result[200][375] << '\n';
}
