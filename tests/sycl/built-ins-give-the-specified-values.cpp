// RUN: sheath++ %s -o %t
// RUN: %t
// RUN: %if opencl %{ on-opencl %t %}
#include "check.hpp"

#include <climits>

namespace {

template <class T>
bool near(T value, double wanted) {
  return sycl::fabs(value - wanted) <= 16 * std::numeric_limits<T>::epsilon() * sycl::fabs(wanted);
}

template <class T>
void maths(verdict checks, T zero) {
  const T half = zero + T(0.5);
  const T two = zero + 2;
  const T infinity = 1 / zero;
  DEVICE_EXPECT(near(sycl::sin(half), 0.479425538604203) && near(sycl::cos(half), 0.8775825618903728));
  DEVICE_EXPECT(near(sycl::tan(half), 0.5463024898437905) && near(sycl::atan2(half, two), 0.24497866312686414));
  DEVICE_EXPECT(near(sycl::exp(two), 7.38905609893065) && near(sycl::log(two), 0.6931471805599453));
  DEVICE_EXPECT(near(sycl::exp10(two), 100) && near(sycl::log2(half), -1) && near(sycl::pow(two, 10), 1024));
  DEVICE_EXPECT(near(sycl::erf(half), 0.5204998778130465) && near(sycl::tgamma(two + 3), 24));
  DEVICE_EXPECT(near(sycl::cbrt(two * 4), 2) && near(sycl::hypot(two + 1, two * 2), 5) && sycl::rsqrt(two * 2) == half);
  DEVICE_EXPECT(sycl::rint(two + half) == 2 && sycl::round(two + half) == 3 && sycl::floor(-half) == -1);
  DEVICE_EXPECT(sycl::fmod(two + 5, two * 2) == 3 && sycl::remainder(two + 5, two * 2) == -1);
  DEVICE_EXPECT(sycl::fmin(zero / zero, two) == 2 && sycl::maxmag(-two, half) == -2 && sycl::fdim(half, two) == 0);
  DEVICE_EXPECT(sycl::sinpi(two * 1001) == 0 && sycl::cospi(half + 3) == 0 && near(sycl::sinpi(half + 1), -1));
  DEVICE_EXPECT(near(sycl::cospi(1 / (two + 1)), 0.5) && near(sycl::tanpi(half / 2), 1) &&
                near(sycl::acospi(zero), 0.5));
  DEVICE_EXPECT(sycl::tanpi(half) == infinity && sycl::tanpi(half + 1) == -infinity);
  DEVICE_EXPECT(near(sycl::pown(-two, 3), -8) && near(sycl::rootn(two * -16, 5), -2) &&
                near(sycl::rootn(two * 2, -2), 0.5));
  DEVICE_EXPECT(sycl::isnan(sycl::rootn(-two, 2)) && sycl::isnan(sycl::powr(-two, two)) && sycl::ilogb(two * 5) == 3);
  DEVICE_EXPECT(near(sycl::native::divide(half, two), 0.25) && near(sycl::half_precision::exp2(two), 4));

  T second = 0;
  int number = 0;
  DEVICE_EXPECT(sycl::sincos(zero, &second) == 0 && second == 1 && sycl::modf(-two - half, &second) == -half &&
                second == -2);
  DEVICE_EXPECT(sycl::fract(-half / 2, &second) == T(0.75) && second == -1 &&
                sycl::fract(zero - T(1e-30), &second) < 1);
  DEVICE_EXPECT(sycl::frexp(two * 6, &number) == T(0.75) && number == 4);
  DEVICE_EXPECT(sycl::remquo(two * -101 - half, two, &number) == -half && number == -101);
  DEVICE_EXPECT(near(sycl::lgamma_r(-half, &number), 1.2655121234846454) && number == -1);

  DEVICE_EXPECT(sycl::clamp(two, zero, half) == half && sycl::mix(two, two * 2, half) == 3 && sycl::sign(-two) == -1);
  DEVICE_EXPECT(sycl::step(two, half) == 0 && sycl::smoothstep(zero, two, half * 2) == half);
  DEVICE_EXPECT(near(sycl::degrees(sycl::radians(two)), 2) && sycl::max(two, half) == 2 && sycl::abs(-two) == 2);
  DEVICE_EXPECT(sycl::isinf(infinity) && !sycl::isfinite(infinity) && sycl::signbit(-zero) && !sycl::isnormal(zero));
  DEVICE_EXPECT(sycl::isunordered(zero / zero, two) && sycl::islessgreater(half, two) && sycl::isnan(sycl::nan(5U)));
  DEVICE_EXPECT(sycl::bitselect(two, -half, -zero) == -2 && sycl::select(two, half, true) == half);
}

void integers(verdict checks, int zero) {
  const int most = INT_MAX + zero;
  const unsigned one = 1 + zero;
  const auto byte = static_cast<unsigned char>(200 + zero);
  DEVICE_EXPECT(sycl::abs(-most) == most && sycl::abs_diff(one, 5U) == 4 && sycl::clamp(most, -1, 9) == 9);
  DEVICE_EXPECT(sycl::add_sat(most, 1) == most && sycl::sub_sat(-most, 5) == INT_MIN && sycl::sub_sat(one, 2U) == 0);
  DEVICE_EXPECT(sycl::add_sat(byte, byte) == 255 && sycl::mad_sat(most, -2, 7) == INT_MIN);
  DEVICE_EXPECT(sycl::add_sat(LONG_MAX - zero, 1L) == LONG_MAX && sycl::mad_sat(~0UL - zero, 2UL, 1UL) == ~0UL);
  DEVICE_EXPECT(sycl::hadd(most, most - 1) == most - 1 && sycl::rhadd(most, most - 1) == most &&
                sycl::hadd(zero - 3, 0) == -2);
  DEVICE_EXPECT(sycl::mul_hi(most, -4) == -2 && sycl::mul_hi(one * 1UL << 63, 6UL) == 3 &&
                sycl::mad_hi(byte, byte, byte) == 100);
  DEVICE_EXPECT(sycl::clz(zero) == 32 && sycl::clz(one) == 31 && sycl::clz(byte) == 0 && sycl::ctz(byte) == 3);
  DEVICE_EXPECT(sycl::popcount(zero - 1) == 32 && sycl::popcount(static_cast<signed char>(zero - 1)) == 8);
  DEVICE_EXPECT(sycl::rotate(one | 1U << 31, 33U) == 3 && sycl::rotate(one, 0U) == 1 &&
                sycl::rotate(zero + 2, -1) == 1);
  DEVICE_EXPECT(sycl::upsample(static_cast<signed char>(-1), byte) == -56 && sycl::upsample(one, one) == 0x100000001UL);
  DEVICE_EXPECT(sycl::mad24(zero - 300, 1000, 1) == -299999 && sycl::min(one, 7UL) == 1);
}

template <class T>
using atomic = sycl::atomic_ref<T, sycl::memory_order::acq_rel, sycl::memory_scope::device>;

struct totals {
  int sum, least, swaps;
  unsigned bits, most;
  long down;
  float real_sum, real_most;
  double wide_sum, wide_least;
  double *cursor;
};

void update(totals &all, int i) {
  atomic<int>(all.sum) += i;
  atomic<int>(all.least).fetch_min(i - 500);
  atomic<unsigned>(all.bits) |= 1U << i % 31;
  atomic<unsigned>(all.most).fetch_max(-i);
  atomic<long>(all.down)--;
  atomic<float>(all.real_sum) -= 0.5F;
  atomic<float>(all.real_most).fetch_max(i * 0.5F);
  atomic<double>(all.wide_sum).fetch_add(i, sycl::memory_order::relaxed);
  atomic<double>(all.wide_least).fetch_min(-i);
  ++atomic<double *>(all.cursor);
  const atomic<int> swaps(all.swaps);
  for (int seen = swaps; !swaps.compare_exchange_weak(seen, seen + 2);) {
  }
}

void expect_totals(const totals &all) {
  EXPECT(all.sum == 499500 && all.least == -500 && all.swaps == 2000 && all.bits == INT_MAX && all.most == UINT_MAX);
  EXPECT(all.down == -1000 && all.real_sum == -500 && all.real_most == 499.5F && all.wide_sum == 499500);
  EXPECT(all.wide_least == -999 && reinterpret_cast<std::uintptr_t>(all.cursor) == 8000);
}

void atomics(sycl::queue &queue) {
  totals result{};
  for (int i = 0; i < 1000; ++i)
    update(result, i);
  expect_totals(result);

  auto *all = sycl::malloc_device<totals>(1, queue);
  queue.memset(all, 0, sizeof *all);
  queue.parallel_for(1000, [=](int i) { update(*all, i); });
  result = {};
  queue.copy(all, &result, 1).wait();
  expect_totals(result);
  sycl::free(all, queue);
}

} // namespace

int main() {
  sycl::queue queue{sycl::property::queue::in_order()};
  on_both(queue, [](verdict checks, int zero) { maths<float>(checks, zero); });
  on_both(queue, [](verdict checks, int zero) { maths<double>(checks, zero); });
  on_both(queue, [](verdict checks, int zero) { integers(checks, zero); });
  atomics(queue);
  return finish();
}
