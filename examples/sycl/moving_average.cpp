// A hierarchical kernel. What the group's scope declares is shared, and each parallel_for_work_item ends in a barrier.
#include <CL/sycl.hpp>

#include <iostream>
#include <vector>

using namespace cl::sycl;

int main() {
  constexpr std::size_t count = 1024, block = 64, reach = 2;
  std::vector<float> samples(count), smooth(count);
  samples[0] = samples[block] = 10;

  queue work;
  {
    buffer<float> from{samples.data(), count};
    buffer<float> to{smooth.data(), count};
    work.submit([&](handler &builder) {
      auto in = from.get_access<access::mode::read>(builder);
      auto out = to.get_access<access::mode::write>(builder);
      builder.parallel_for_work_group<class average>({count, block}, [=](group<> own) {
        const std::size_t first = own.get(0) * block;
        float window[block + 2 * reach];

        // More logical work-items than the group has: the window has a margin on either side.
        own.parallel_for_work_item(range<1>{block + 2 * reach}, [&](item<1> place) {
          const std::size_t shifted = first + place[0];
          window[place] = shifted >= reach && shifted < count + reach ? in[shifted - reach] : 0;
        });
        own.parallel_for_work_item([&](item<1> place) {
          float sum = 0;
          for (std::size_t step = 0; step <= 2 * reach; ++step)
            sum += window[place[0] + step];
          out[first + place[0]] = sum / (2 * reach + 1);
        });
      });
    });
  }

  for (const std::size_t at : {std::size_t{0}, block - 3, block - 2, block + 2, block + 3})
    std::cout << ' ' << smooth[at];
  std::cout << '\n';
}
