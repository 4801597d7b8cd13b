// Short vectors with the original layout: plain fields, and no padding for three of them.
// Provides: char1 make_char1 char2 make_char2 char3 make_char3 char4 make_char4
// Provides: uchar1 make_uchar1 uchar2 make_uchar2 uchar3 make_uchar3 uchar4 make_uchar4
// Provides: short1 make_short1 short2 make_short2 short3 make_short3 short4 make_short4
// Provides: ushort1 make_ushort1 ushort2 make_ushort2 ushort3 make_ushort3 ushort4 make_ushort4
// Provides: int1 make_int1 int2 make_int2 int3 make_int3 int4 make_int4
// Provides: uint1 make_uint1 uint2 make_uint2 make_uint3 uint4 make_uint4
// Provides: long1 make_long1 long2 make_long2 long3 make_long3 long4 make_long4
// Provides: ulong1 make_ulong1 ulong2 make_ulong2 ulong3 make_ulong3 ulong4 make_ulong4
// Provides: longlong1 make_longlong1 longlong2 make_longlong2
// Provides: longlong3 make_longlong3 longlong4 make_longlong4
// Provides: ulonglong1 make_ulonglong1 ulonglong2 make_ulonglong2
// Provides: ulonglong3 make_ulonglong3 ulonglong4 make_ulonglong4
// Provides: float1 make_float1 float2 make_float2 float3 make_float3 float4 make_float4
// Provides: double1 make_double1 double2 make_double2 double3 make_double3 double4 make_double4
#ifndef SHEATH_VECTORS_HPP
#define SHEATH_VECTORS_HPP

#include "geometry.hpp"

// The types are global, as the originals were, so that calls find the program's own operators and none of this header's.
#define SHEATH_VECTOR(name, alignment, ...)                                                                            \
  struct alignas(alignment) sheath_##name {                                                                            \
    __VA_ARGS__;                                                                                                       \
  };                                                                                                                   \
  namespace sheath {                                                                                                   \
  using name = sheath_##name;                                                                                          \
  }
#define SHEATH_VECTORS(name, T)                                                                                        \
  SHEATH_VECTOR(name##1, sizeof(T), T x)                                                                               \
  SHEATH_VECTOR(name##2, 2 * sizeof(T), T x, y)                                                                        \
  SHEATH_VECTOR(name##4, sizeof(T) < 4 ? 4 * sizeof(T) : 16, T x, y, z, w)                                             \
  namespace sheath {                                                                                                   \
  constexpr name##1 make_##name##1(T x) { return {x}; }                                                                \
  constexpr name##2 make_##name##2(T x, T y) { return {x, y}; }                                                        \
  constexpr name##3 make_##name##3(T x, T y, T z) { return {x, y, z}; }                                                \
  constexpr name##4 make_##name##4(T x, T y, T z, T w) { return {x, y, z, w}; }                                        \
  }
#define SHEATH_FAMILY(name, T) SHEATH_VECTOR(name##3, sizeof(T), T x, y, z) SHEATH_VECTORS(name, T)

SHEATH_FAMILY(char, signed char)
SHEATH_FAMILY(uchar, unsigned char)
SHEATH_FAMILY(short, short)
SHEATH_FAMILY(ushort, unsigned short)
SHEATH_FAMILY(int, int)
SHEATH_VECTORS(uint, unsigned)
SHEATH_FAMILY(long, long)
SHEATH_FAMILY(ulong, unsigned long)
SHEATH_FAMILY(longlong, long long)
SHEATH_FAMILY(ulonglong, unsigned long long)
SHEATH_FAMILY(float, float)
SHEATH_FAMILY(double, double)

#undef SHEATH_VECTOR
#undef SHEATH_VECTORS
#undef SHEATH_FAMILY

#endif
