// RUN: sheath++ -std=c++17 --targets=cpu,spirv %s -o %t
// RUN: %t
// RUN: %if opencl %{ on-opencl %t %}
#define SYCL_SIMPLE_SWIZZLES
#include "check.hpp"

namespace {

using sycl::float2, sycl::float3, sycl::float4, sycl::half, sycl::int2, sycl::int4, sycl::rounding_mode;

template <class A, class B>
bool same(const A &a, const B &b) {
  return sycl::all(a == b);
}

static_assert(sizeof(float3) == 16 && alignof(float3) == 16 && sizeof(sycl::uchar2) == 2 &&
              sizeof(sycl::mfloat3) == 12);
static_assert(std::is_trivially_copyable_v<float4> && std::is_trivially_copyable_v<half>);
static_assert(std::is_same_v<decltype(sycl::double2() < sycl::double2()), sycl::long2>);
static_assert(std::is_same_v<decltype(sycl::vec(1.F, 2.F)), float2> && (int4(1, 2, 3, 4) * 2)[3] == 8);
static_assert(std::is_same_v<decltype(half() * 2), half> && std::is_same_v<decltype(half() * 2.F), float>);
static_assert(!std::is_constructible_v<float4, float2, float> && !std::is_convertible_v<float, float4>);

void operators(verdict checks, int zero) {
  int4 v(int2(1, 2), 3 + zero, 4);
  DEVICE_EXPECT(same(10 - v * 2, int4(8, 6, 4, 2)) && same(v % 2 << 1, int4(2, 0, 2, 0)) && same(-v, ~v + 1));
  DEVICE_EXPECT(same(v > 2, int4(0, 0, -1, -1)) && same(!(v - 1), int4(-1, 0, 0, 0)) && same(v && 0, 0));
  DEVICE_EXPECT(same(v++, int4(1, 2, 3, 4)));
  DEVICE_EXPECT(same(--v, int4(1, 2, 3, 4)));
  (v += v) /= int4(2, 2, 3, 4);
  DEVICE_EXPECT(same(v, int4(1, 2, 2, 2)));
  v = 7;
  DEVICE_EXPECT(v.x() == 7 && v.a() == 7 && v.s2() == 7 && sycl::any(v == 7) && !sycl::any(v != 7));
  const sycl::vec<float, 1> one = 2.5F + zero;
  DEVICE_EXPECT(float(one) == 2.5F && int(one + 1) == 3 && same(float2(2) * one, 5));
  DEVICE_EXPECT(same(sycl::ushort2(65535 + zero) * 65535, 1) && same(sycl::half2(1.5F, 2) * 2, sycl::half2(3, 4)));
}

void swizzles(verdict checks, int zero) {
  float4 v(1 + zero, 2, 3, 4);
  DEVICE_EXPECT(same(v.wzyx(), float4(4, 3, 2, 1)) && same(v.lo() + v.hi(), float2(4, 6)) && v.odd().y() == 4);
  v.xy() = v.yx();
  v.swizzle<sycl::elem::z, sycl::elem::w>() *= 10;
  v.even().lo() = 5;
  v.y() += 1;
  DEVICE_EXPECT(same(v, float4(5, 2, 30, 40)) && same(float4(v.bg(), 0, v.w()), float4(30, 2, 0, 40)));
  v = v.wzyx();
  const float3 three = v.xyz();
  DEVICE_EXPECT(three.hi().x() == 2 && same(sycl::fmin(three.xx(), 35), 35) && same(three.zzy().zy(), float2(30, 2)));
  float memory[8] = {};
  v.store(1, memory);
  float2 part;
  part.load(3, sycl::raw_private_ptr<const float>(memory));
  DEVICE_EXPECT(same(part, float2(2, 5)));
}

void conversions(verdict checks, int zero) {
  const float4 v(-1.5F + zero, -0.4F, 2.5F, 2.7F);
  DEVICE_EXPECT(same(v.convert<int>(), int4(-1, 0, 2, 2)) &&
                same(v.convert<int, rounding_mode::rte>(), int4(-2, 0, 2, 3)));
  DEVICE_EXPECT(same(v.convert<int, rounding_mode::rtp>(), int4(-1, 0, 3, 3)));
  DEVICE_EXPECT(same(v.convert<int, rounding_mode::rtn>(), int4(-2, -1, 2, 2)));
  const int2 inexact(16777217 + zero, -16777219);
  DEVICE_EXPECT(same(inexact.convert<float, rounding_mode::rtp>(), float2(16777218, -16777218)));
  DEVICE_EXPECT(same(inexact.convert<float, rounding_mode::rtz>(), float2(16777216, -16777218)));
  DEVICE_EXPECT(same(sycl::ulong2(~0UL - zero, 1).convert<float, rounding_mode::rtn>(), float2(0x1.fffffep63F, 1)));
  DEVICE_EXPECT(same(float2(1e9F + zero, 2049).convert<half, rounding_mode::rtz>(), sycl::half2(65504, 2048)));
  DEVICE_EXPECT(float2(1, zero).as<int2>().x() == 0x3f800000 &&
                sycl::bit_cast<std::uint16_t>(half(1 + zero)) == 0x3c00);
}

void halves(verdict checks, int zero) {
  half h = 2048 + zero;
  DEVICE_EXPECT(h + 1 == 2048 && h + 1.F == 2049 && h + 3 == 2052 && -h < 0 && sycl::sqrt(h * 2) == 64);
  h /= 4096;
  DEVICE_EXPECT(h++ == 0.5F);
  DEVICE_EXPECT(h == 1.5 && sycl::nextafter(h, half(2)) == 1.5F + 0x1p-10F && sycl::isinf(h * 65504));
  DEVICE_EXPECT(!sycl::isnormal(std::numeric_limits<half>::denorm_min() * h));
}

void marrays(verdict checks, int zero) {
  const sycl::marray<int, 2> pair(1 + zero, 2);
  sycl::marray<int, 5> five(pair, 3, pair * 10);
  five += 1;
  int sum = 0;
  for (const int each : five)
    sum += each;
  DEVICE_EXPECT(sum == 41 && (five > 3)[2] == true && !sycl::all(five > 3) && sycl::clamp(five, 3, 9)[4] == 9);
  DEVICE_EXPECT(same(sycl::select(pair, -pair, pair == 2), sycl::mint2(1, -2)) &&
                sycl::dot(sycl::mfloat2(1, 2), sycl::mfloat2(3)) == 9);
}

void geometry(verdict checks, int zero) {
  const float3 x(1 + zero, 0, 0);
  const float3 y(0, 1, 0);
  DEVICE_EXPECT(same(sycl::cross(x, y), float3(0, 0, 1)) && sycl::dot(x + y, y * 3) == 3 &&
                sycl::distance(x * 3, y * 4) == 5);
  DEVICE_EXPECT(sycl::length((x * 3 + y * 4) * 0x1p100F) == 0x5p100F && sycl::length(y * 0x1p-140F) == 0x1p-140F);
  DEVICE_EXPECT(same(sycl::normalize(x * 1e30F), x) && same(sycl::normalize(x * 0), 0) &&
                sycl::length(zero - 2.0) == 2);
  DEVICE_EXPECT(same(sycl::select(x, y, x > 0), float3(0)) && same(sycl::isnan(x / x), sycl::int3(0, -1, -1)));
  float3 whole;
  DEVICE_EXPECT(same(sycl::modf(x * 2.5F, &whole), x / 2) && same(whole, x * 2) && same(sycl::ldexp(x, 3), x * 8));
}

} // namespace

int main() {
  sycl::queue queue;
  on_both(queue, [](verdict checks, int zero) {
    operators(checks, zero);
    swizzles(checks, zero);
    conversions(checks, zero);
    halves(checks, zero);
    marrays(checks, zero);
    geometry(checks, zero);
  });
  return finish();
}
