// Each function must give the same bits in a kernel as on the host.
//
// REQUIRES: opencl
// RUN: sheath++ -I %root/tests --targets=spirv -fno-guards %s -o %t && on-opencl %t
#include "sycl/check.hpp"

#include <bit>
#include <cmath>
#include <random>

namespace {

using u64 = std::uint64_t;
using u128 = unsigned __int128;

u128 wide(u64 a, u64 b) { return (u128{a} << 64 | b) >> a % 128; }
u64 folded(u128 value) { return static_cast<u64>(value >> 64) * 31 + static_cast<u64>(value); }
u64 bits(double value) { return value != value ? 1 : std::bit_cast<u64>(value); }
double real(u64 a) { return static_cast<double>(static_cast<std::int64_t>(a)) / std::ldexp(1.0, a % 70); }
sycl::half half(u64 a) { return std::bit_cast<sycl::half>(static_cast<std::uint16_t>(a)); }

template <class... Values>
u64 mixed(Values... values) {
  u64 sum = 0;
  ((sum = sum * 1'000'003 + static_cast<u64>(values)), ...);
  return sum;
}

u64 wide_integers(u64 a, u64 b) {
  const u128 x = wide(a, b), y = wide(b, a) | 1;
  const auto p = static_cast<__int128>(x), q = -static_cast<__int128>(y >> 1 | 1);
  return mixed(folded(x * y - x), folded(x / y), folded(x % y), folded(p / q), folded(p % q), folded(p >> b % 128),
               p < q, __builtin_clzg(y), __builtin_ctzg(x, 128), __builtin_popcountg(x), bits(static_cast<double>(x)),
               bits(static_cast<float>(q)), folded(static_cast<__int128>(real(a) * 1e15)),
               folded(static_cast<u128>(std::fabs(static_cast<float>(real(b))) * 1e18F)));
}

u64 bit_tricks(u64 a, u64 b) {
  std::int64_t product = 0;
  const bool overflows = __builtin_mul_overflow(static_cast<std::int64_t>(a) >> b % 64, b >> a % 64, &product);
  const auto small = static_cast<std::int16_t>(a);
  return mixed(overflows, product, __builtin_bswap64(a), __builtin_bitreverse32(b), std::rotl(a, b % 200),
               std::countl_zero(static_cast<std::uint8_t>(a)), std::countr_zero(static_cast<std::uint16_t>(b << 12)),
               sycl::add_sat(small, static_cast<std::int16_t>(b)), sycl::mul_hi(a, b), (a > 5) < (b % 2 == 0),
               bits(a % 3 == 0 ? -1.0F : b > a), -static_cast<int>(a % 2 == 0));
}

u64 halves(u64 a, u64 b) {
  const sycl::half x = half(a), y = half(b);
  return mixed(bits(x + y), bits(x * y), bits(x / y), bits(-x), x < y, bits(sycl::half(static_cast<float>(real(a)))));
}

u64 exact_maths(u64 a, u64 b) {
  const double x = real(a), y = real(b);
  const auto narrow = static_cast<float>(x);
  int exponent = 0, quotient = 0;
  double whole = 0;
  const u64 parts =
      mixed(bits(std::frexp(x, &exponent)), bits(std::modf(x, &whole)), bits(std::remquo(x, y, &quotient)));
  return mixed(parts, exponent, bits(whole), quotient % 8, bits(std::fma(x, y, -x * y)), bits(std::fmod(x, y)),
               bits(std::sqrt(narrow)), bits(narrow / static_cast<float>(y)), bits(std::nextafter(x, y)),
               std::lround(x / 4), std::ilogb(x), bits(std::ceil(x)), bits(std::floor(y)), bits(std::fdim(x, y)),
               bits(std::fmax(x, y)), bits(std::fmin(x, y)), std::fpclassify(narrow * 1e-30F), bits(std::logb(y)));
}

template <u64 (&Function)(u64, u64)>
bool agrees(sycl::queue &queue) {
  constexpr std::size_t count = 4096;
  const shared_array<u64> given(queue, count + 1), found(queue, count);
  // NOLINTNEXTLINE(bugprone-random-generator-seed): a failure must repeat
  std::generate_n(given.data, count + 1, std::mt19937_64());
  queue.parallel_for(count,
                     [in = given.data, out = found.data](std::size_t i) { out[i] = Function(in[i], in[i + 1]); });
  queue.wait();
  for (std::size_t i = 0; i < count; ++i)
    if (found[i] != Function(given[i], given[i + 1]))
      return false;
  return true;
}

void atomics_change_only_their_own_bytes(sycl::queue &queue) {
  const shared_array<std::uint8_t> bytes(queue, 4);
  const shared_array<float> sum(queue, 1);
  queue.parallel_for(400, [counts = bytes.data, total = sum.data](std::size_t i) {
    __atomic_fetch_add(&counts[i % 4], i % 4, __ATOMIC_RELAXED);
    sycl::atomic_ref<float, sycl::memory_order::relaxed, sycl::memory_scope::device>(*total) += 0.5F;
  });
  queue.wait();
  EXPECT(bytes[0] == 0 && bytes[1] == 100 && bytes[2] == 200 && bytes[3] == 300 % 256 && sum[0] == 200);
}

} // namespace

int main() {
  sycl::queue queue(sycl::cpu_selector_v); // the tests of the CPU back end rely on this choice
  EXPECT(queue.get_backend() == sycl::backend::opencl);
  EXPECT(agrees<wide_integers>(queue));
  EXPECT(agrees<bit_tricks>(queue));
  EXPECT(agrees<halves>(queue));
  EXPECT(agrees<exact_maths>(queue));
  atomics_change_only_their_own_bytes(queue);
  return finish();
}
