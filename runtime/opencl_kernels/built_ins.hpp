// The maths of OpenCL C. Overloads in the global namespace have the very symbols of its built-ins.
#pragma once

#define SHEATH_DECLARE_FOR(Real)                                                                                       \
  Real copysign(Real, Real);                                                                                           \
  Real cos(Real);                                                                                                      \
  Real fabs(Real);                                                                                                     \
  Real fmod(Real, Real);                                                                                               \
  int ilogb(Real);                                                                                                     \
  Real ldexp(Real, int);                                                                                               \
  Real log(Real);                                                                                                      \
  Real remainder(Real, Real);                                                                                          \
  Real rint(Real);                                                                                                     \
  Real round(Real);                                                                                                    \
  Real sin(Real);                                                                                                      \
  Real sqrt(Real);                                                                                                     \
  Real trunc(Real)
SHEATH_DECLARE_FOR(float);
SHEATH_DECLARE_FOR(double);
#undef SHEATH_DECLARE_FOR
