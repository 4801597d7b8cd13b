// A producer and a consumer, joined by a blocking pipe that is shorter than the data.
#include <CL/sycl.hpp>

#include <iostream>
#include <iterator>

using namespace cl::sycl;

int main() {
  constexpr std::size_t count = 6;
  const int payments[count] = {5, -2, 9, 1, -7, 4};
  int balances[count];

  {
    buffer<int> from{std::begin(payments), std::end(payments)};
    buffer<int> to{balances, count};
    sycl::pipe<int> between{2};
    queue work{cpu_selector_v};

    work.submit([&](handler &group) {
      auto in = from.get_access<access::mode::read>(group);
      auto out = between.get_access<access::mode::write, access::target::blocking_pipe>(group);
      group.single_task<class send>([=] {
        for (std::size_t i = 0; i < count; ++i)
          out << in[i];
      });
    });
    work.submit([&](handler &group) {
      auto in = between.get_access<access::mode::read, access::target::blocking_pipe>(group);
      auto out = to.get_access<access::mode::write>(group);
      group.single_task<class add_up>([=] {
        int balance = 0;
        for (std::size_t i = 0; i < count; ++i)
          out[i] = balance += in.read();
      });
    });
  }

  for (const int balance : balances)
    std::cout << ' ' << balance;
  std::cout << '\n';
}
