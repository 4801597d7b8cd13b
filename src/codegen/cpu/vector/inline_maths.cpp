// Each function reduces its argument to a short interval, and sums a Taylor series there.
#include "codegen/cpu/vector/inline_maths.hpp"

#include <cmath>
#include <numbers>

namespace sheath::codegen::cpu {
namespace {

using llvm::Value;
using limits = std::numeric_limits<float>;
using std::numbers::ln10, std::numbers::ln2, std::numbers::pi;

constexpr int fraction_bits = limits::digits - 1;
constexpr int exponent_bias = limits::max_exponent - 1;
constexpr int sign_position = 31;

/// A sum with this is rounded to a whole number, and has that number in its lowest bits.
constexpr double rounder = 3 << (fraction_bits - 1);

/// Up to here, three `float`s hold enough of pi.
constexpr double largest_angle = 100'000;

constexpr double factorial(int n) { return n <= 1 ? 1 : n * factorial(n - 1); }

class formulas {
public:
  explicit formulas(gang &lanes)
      : lanes_(lanes), reals_(lanes.widen(lanes.getFloatTy())), integers_(lanes.widen(lanes.getInt32Ty())) {}

  /// e^(x `log_of_base`) is 2^n e^r. The power of two is applied in halves, so that it overflows and underflows as it should.
  Value *exponential(Value *x, double log_of_base) {
    const double unit = ln2 / log_of_base;
    Value *reach = real(151 * unit);
    x = lanes_.CreateSelect(lanes_.CreateFCmpOGT(x, reach), reach, x);
    x = lanes_.CreateSelect(lanes_.CreateFCmpOLT(x, lanes_.CreateFNeg(reach)), lanes_.CreateFNeg(reach), x);
    Value *rounded = lanes_.CreateFMA(x, real(1 / unit), real(rounder));
    Value *r = lanes_.CreateFMul(take_away(x, lanes_.CreateFSub(rounded, real(rounder)), unit, 2), real(log_of_base));
    Value *power = series(r, 8, [](int term) { return 1 / factorial(term); });

    Value *n = lanes_.CreateSub(bits(rounded), bits(real(rounder)));
    Value *half = lanes_.CreateAShr(n, 1);
    return lanes_.CreateFMul(lanes_.CreateFMul(power, two_to(half)), two_to(lanes_.CreateSub(n, half)));
  }

  /// With x = 2^e (1 + f) and s = f / (2 + f), log x is e log 2 + f - s (f - r), where r = 2 s^2 / 3 + 2 s^4 / 5 + ...
  Value *logarithm(Value *x, double log_of_base) {
    Value *is_tiny = lanes_.CreateFCmpOLT(x, real(limits::min()));
    Value *normal = bits(lanes_.CreateSelect(is_tiny, lanes_.CreateFMul(x, real(1 << fraction_bits)), x));
    Value *exponent = lanes_.CreateAShr(lanes_.CreateSub(normal, bits(real(1 / std::numbers::sqrt2))), fraction_bits);
    Value *f =
        lanes_.CreateFSub(from_bits(lanes_.CreateSub(normal, lanes_.CreateShl(exponent, fraction_bits))), real(1));
    Value *e = lanes_.CreateFSub(lanes_.CreateSIToFP(exponent, reals_),
                                 lanes_.CreateSelect(is_tiny, real(fraction_bits), real(0)));

    Value *s = lanes_.CreateFDiv(f, lanes_.CreateFAdd(f, real(2)));
    Value *square = lanes_.CreateFMul(s, s);
    Value *rest = series(square, 4, [](int term) { return 2.0 / (2 * term + 3); });
    Value *fraction = lanes_.CreateFMA(s, lanes_.CreateFMA(rest, square, lanes_.CreateFNeg(f)), f);
    Value *result = lanes_.CreateFMA(e, real(ln2 / log_of_base), lanes_.CreateFMul(fraction, real(1 / log_of_base)));

    result = lanes_.CreateSelect(lanes_.CreateFCmpOLT(x, real(limits::infinity())), result, x);
    result = lanes_.CreateSelect(lanes_.CreateFCmpOEQ(x, real(0)), real(-limits::infinity()), result);
    return lanes_.CreateSelect(lanes_.CreateFCmpOLT(x, real(0)), real(limits::quiet_NaN()), result);
  }

  inline_result sine(Value *x) {
    const angle reduced = reduce(x);
    return {flip(sine_at(reduced, 0), sign_of(x)), reduced.is_right};
  }

  inline_result cosine(Value *x) {
    const angle reduced = reduce(x);
    return {sine_at(reduced, 1), reduced.is_right};
  }

  inline_result tangent(Value *x) {
    const angle reduced = reduce(x);
    return {flip(lanes_.CreateFDiv(sine_at(reduced, 0), sine_at(reduced, 1)), sign_of(x)), reduced.is_right};
  }

  /// The plain formula is right unless a square overflows or loses bits.
  inline_result hypotenuse(Value *x, Value *y) {
    Value *sum = lanes_.CreateFMA(x, x, lanes_.CreateFMul(y, y));
    Value *are_zero = lanes_.CreateIsNull(lanes_.CreateShl(lanes_.CreateOr(bits(x), bits(y)), 1));
    return {lanes_.CreateUnaryIntrinsic(llvm::Intrinsic::sqrt, sum),
            lanes_.CreateAnd(lanes_.CreateOr(lanes_.CreateFCmpOGT(sum, real(0x1p-100)), are_zero),
                             lanes_.CreateFCmpOLT(sum, real(limits::infinity())))};
  }

private:
  /// The size of an angle, as quarter turns and a rest.
  struct angle {
    Value *quarters; ///< only its lowest bits count
    Value *sin;      ///< of the rest
    Value *cos;
    Value *is_right;
  };

  Value *real(double value) { return llvm::ConstantFP::get(reals_, value); }
  Value *bits(Value *x) { return lanes_.CreateBitCast(x, integers_); }
  Value *from_bits(Value *x) { return lanes_.CreateBitCast(x, reals_); }
  Value *sign_of(Value *x) { return lanes_.CreateAnd(bits(x), std::uint64_t{1} << sign_position); }
  Value *flip(Value *x, Value *sign) { return from_bits(lanes_.CreateXor(bits(x), sign)); }
  Value *two_to(Value *n) {
    return from_bits(
        lanes_.CreateShl(lanes_.CreateAdd(n, llvm::ConstantInt::get(integers_, exponent_bias)), fraction_bits));
  }

  /// x - n `unit`, with `unit` as a sum of so many `float`s. Multiples of pi get the bits that a `double` lacks.
  Value *take_away(Value *x, Value *n, double unit, int parts) {
    constexpr double rest_of_pi = 0x1.1a62633145c07p-53;
    const double beyond = parts > 2 ? rest_of_pi * (unit / pi) : 0;
    for (int count = 0; count < parts && unit != 0; ++count) {
      const auto part = static_cast<float>(unit + beyond);
      x = lanes_.CreateFMA(n, real(-part), x);
      unit -= part;
    }
    return x;
  }

  /// The sum of `coefficient(k)` x^k for k below `terms`.
  Value *series(Value *x, int terms, double (*coefficient)(int)) {
    Value *sum = real(coefficient(terms - 1));
    for (int term = terms - 2; term >= 0; --term)
      sum = lanes_.CreateFMA(sum, x, real(coefficient(term)));
    return sum;
  }

  angle reduce(Value *x) {
    Value *size = lanes_.CreateUnaryIntrinsic(llvm::Intrinsic::fabs, x);
    Value *rounded = lanes_.CreateFMA(size, real(2 / pi), real(rounder));
    Value *r = take_away(size, lanes_.CreateFSub(rounded, real(rounder)), pi / 2, 3);
    Value *square = lanes_.CreateFMul(r, r);
    Value *rest = series(square, 4, [](int term) { return -std::pow(-1, term) / factorial(2 * term + 3); });
    return {bits(rounded), lanes_.CreateFMA(lanes_.CreateFMul(rest, square), r, r),
            series(square, 5, [](int term) { return std::pow(-1, term) / factorial(2 * term); }),
            lanes_.CreateFCmpOLT(size, real(largest_angle))};
  }

  /// The sine of an angle and `more` quarter turns.
  Value *sine_at(const angle &of, int more) {
    Value *is_odd = lanes_.CreateIsNotNull(lanes_.CreateAnd(of.quarters, 1));
    Value *quarters = lanes_.CreateAdd(of.quarters, llvm::ConstantInt::get(integers_, more));
    return flip(more == 0 ? lanes_.CreateSelect(is_odd, of.cos, of.sin) : lanes_.CreateSelect(is_odd, of.sin, of.cos),
                lanes_.CreateShl(lanes_.CreateAnd(quarters, 2), sign_position - 1));
  }

  gang &lanes_;
  llvm::Type *reals_;
  llvm::Type *integers_;
};

} // namespace

std::optional<inline_result> inline_maths(gang &lanes, llvm::StringRef name, llvm::ArrayRef<Value *> arguments) {
  formulas of(lanes);
  for (const auto &[suffix, log_of_base] : {std::pair{"", 1.0}, {"2", ln2}, {"10", ln10}}) {
    if (name == std::string("exp") + suffix)
      return {{of.exponential(arguments[0], log_of_base)}};
    if (name == std::string("log") + suffix)
      return {{of.logarithm(arguments[0], log_of_base)}};
  }
  if (name == "sin")
    return of.sine(arguments[0]);
  if (name == "cos")
    return of.cosine(arguments[0]);
  if (name == "tan")
    return of.tangent(arguments[0]);
  if (name == "hypot")
    return of.hypotenuse(arguments[0], arguments[1]);
  return std::nullopt;
}

} // namespace sheath::codegen::cpu
