// Buffers around the program's own arrays. The result is back when their scope ends.
#include <CL/sycl.hpp>

#include <iostream>

using namespace cl::sycl;

int main() {
  constexpr std::size_t rows = 2, columns = 4;
  float rain[rows][columns] = {{3, 0, 12, 7}, {5, 1, 0, 9}};
  float snow[rows][columns] = {{0, 4, 1, 0}, {2, 8, 6, 0}};
  float total[rows][columns];

  queue work;
  {
    buffer first{&rain[0][0], range{rows, columns}};
    buffer second{&snow[0][0], range{rows, columns}};
    buffer sum{&total[0][0], range{rows, columns}};
    work.submit([&](handler &group) {
      auto a = first.get_access<access::mode::read>(group);
      auto b = second.get_access<access::mode::read>(group);
      auto c = sum.get_access<access::mode::write>(group);
      group.parallel_for<class add>(range{rows, columns}, [=](id<2> cell) { c[cell] = a[cell] + b[cell]; });
    });
  }

  for (const auto &row : total) {
    for (const float cell : row)
      std::cout << ' ' << cell;
    std::cout << '\n';
  }
}
