// RUN: sheath++ %s -o %t && %t | FileCheck %s
#include <sycl/sycl.hpp>

#include <array>
#include <cassert>
#include <cmath>
#include <cstdio>

namespace {

enum class mode : unsigned char { off, on = 200 };
struct empty {};
struct base {
  char letter;
};
struct settings : empty, base {
  double gain;
  short taps[3];
};
struct flags {
  unsigned low : 3;
  int high : 9;
};
union number {
  int whole;
  float real;
};
constexpr int primes[] = {2, 3, 5, 7};

} // namespace

int main() {
  sycl::queue q;
  auto *out = sycl::malloc_host<double>(16, q);
  out[15] = 2; // an index that the compiler cannot know
  const settings tuned{{}, {'a'}, 0.5, {1, -2, 3}};
  const flags bits{5, -100};
  const number one{.real = 1.5F};
  std::array<int, 100> table{};
  table[2] = 42;

  q.single_task([=, chosen = mode::on, yes = true] {
     const int at = static_cast<int>(out[15]);
     assert(at == 2);
     out[0] = tuned.letter + tuned.gain;
     out[1] = tuned.taps[at - 1];
     out[2] = bits.low + 0.0 + bits.high;
     out[3] = one.real;
     out[4] = table[at] + primes[at];
     out[5] = static_cast<int>(chosen) + static_cast<int>(yes);

     int exponent = 0;
     double whole = 0;
     out[6] = std::frexp(24.0F * at, &exponent) + exponent;
     out[7] = std::modf(1.625 * at, &whole) * whole;
     out[8] = std::fmod(1e10F, 1.0F + at) + std::lround(1.25 * at) + std::ldexp(1.0, at) + std::exp2(1.0F * at);
   }).wait();

  // CHECK: 97.5 -2 -95 1.5 47 201 6.75 0.75 12
  for (int i = 0; i < 9; ++i)
    std::printf("%g ", out[i]);
  sycl::free(out, q);
}
