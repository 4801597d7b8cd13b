// Most accesses are near one that is safe, since that is where a prover goes wrong.
#include "kernel.hpp"

#include <algorithm>
#include <random>
#include <utility>

namespace soundness {
namespace {

/// The standard fixes the engine's numbers but not a distribution's, and a seed must mean the same everywhere.
class dice {
public:
  explicit dice(std::uint64_t seed) : engine_(seed) {}

  int between(int low, int high) { return low + static_cast<int>(engine_() % (high - low + 1)); }
  bool chance(int percent) { return between(1, 100) <= percent; }
  template <typename item>
  item one_of(std::initializer_list<item> items) {
    return items.begin()[between(0, static_cast<int>(items.size()) - 1)];
  }

private:
  std::mt19937_64 engine_;
};

expression number(std::int64_t value, type result = type::i32) { return {op::constant, result, value}; }
expression cast(type to, expression value) { return {op::cast, to, 0, {std::move(value)}}; }

/// A braced list is evaluated in order, so the dice are thrown in the same order by every compiler.
expression apply(op what, std::vector<expression> operands) {
  const std::size_t first = what == op::select ? 1 : 0;
  const bool is_shift = what == op::shift_left || what == op::shift_right;
  const type common = std::max({type::i32, operands[first].result, is_shift ? type::i32 : operands.back().result});
  return {what, what >= op::less ? type::i32 : common, 0, std::move(operands)};
}

class generator : dice {
public:
  generator(const setting &launch, std::uint64_t seed) : dice(seed), launch_(launch) {}

  kernel make() {
    const bool is_near_wrap = chance(8);
    made_.type_of_n = is_near_wrap || chance(25) ? type::u32 : type::i32;
    made_.lowest_n =
        is_near_wrap ? std::int64_t{0xfffffffd} : between(made_.type_of_n == type::i32 && chance(20) ? -2 : 0, 3);
    made_.highest_n = made_.lowest_n + between(0, 2);
    const int size = launch_.items[0] * launch_.items[1];
    made_.shared_length = size * one_of({1, 1, 2, 2, 4}) + one_of({0, 0, 0, 1, 3});
    made_.global_length = made_.shared_length * launch_.groups[0] * launch_.groups[1];
    daring_ = one_of({5, 15, 30, 60});
    favourite_ = one_of({array::a, array::a, array::shared, array::shared, array::global});

    rank_ = define(linear(op::local_id, op::local_size, launch_.items));
    size_ = define(product(op::local_size, launch_.items));
    group_ = define(linear(op::group_id, op::group_count, launch_.groups));
    id_ = define(apply(op::add, {apply(op::multiply, {group_, size_}), rank_}));
    total_ = define(apply(op::multiply, {size_, product(op::group_count, launch_.groups)}));
    layout_ = between(0, 5);
    for (int count = one_of({1, 1, 1, 2, 2, 3}); count > 0; --count)
      append(made_.body, 0);
    return made_;
  }

private:
  expression geometry(op what, int axis) const { return {what, launch_.is_opencl ? type::u64 : type::u32, axis}; }

  expression linear(op id, op size, const std::array<int, 2> &extents) const {
    if (extents[1] == 1)
      return geometry(id, 0);
    return apply(op::add, {apply(op::multiply, {geometry(id, 1), geometry(size, 0)}), geometry(id, 0)});
  }

  expression product(op size, const std::array<int, 2> &extents) const {
    return extents[1] == 1 ? geometry(size, 0) : apply(op::multiply, {geometry(size, 0), geometry(size, 1)});
  }

  expression new_variable() {
    made_.variables.push_back(one_of({type::i32, type::i32, type::i32, type::u32, type::u32, type::i64, type::u64}));
    return {op::variable, made_.variables.back(), static_cast<std::int64_t>(made_.variables.size()) - 1};
  }

  expression define(expression value) {
    const expression variable = new_variable();
    made_.body.push_back({action::assign, {std::move(value)}, static_cast<int>(variable.value)});
    return variable;
  }

  expression small() { return number(between(1, 3)); }
  expression n() {
    made_.has_n = true;
    return {op::n, made_.type_of_n};
  }
  expression input() { return {op::input, type::i32, 0, {one_of({number(0), number(1), rank_, group_})}}; }

  /// A counter or a variable, if there is one.
  expression recent() { return live_.empty() ? small() : live_[between(0, static_cast<int>(live_.size()) - 1)]; }

  expression leaf() {
    switch (between(0, 9)) {
    case 0:
      return n();
    case 1:
      return input();
    case 2:
      return one_of({size_, group_, total_, geometry(op::local_id, 0)});
    case 3:
    case 4:
      return chance(60) ? rank_ : id_;
    case 5:
    case 6:
    case 7:
      return recent();
    default:
      return number(between(0, 5));
    }
  }

  expression any(int depth) {
    if (depth == 0)
      return leaf();
    switch (between(0, 9)) {
    case 0:
      return apply(one_of({op::divide, op::remainder}), {any(depth - 1), number(one_of({2, 3, 4, -2}))});
    case 1:
      return apply(one_of({op::shift_left, op::shift_right}), {any(depth - 1), small()});
    case 2:
      return cast(one_of({type::i8, type::u8, type::i16, type::i32, type::u32, type::u64}), any(depth - 1));
    case 3:
      return apply(op::select, {condition(), any(depth - 1), leaf()});
    case 4:
      return apply(one_of({op::minimum, op::maximum}), {any(depth - 1), leaf()});
    case 5:
      return apply(one_of({op::bit_and, op::bit_or, op::bit_xor}), {any(depth - 1), leaf()});
    case 6:
      return chance(30) ? expression{op::half, type::i32, 0, {cast(type::i32, any(depth - 1))}} : leaf();
    default:
      return apply(one_of({op::add, op::add, op::subtract, op::multiply}), {any(depth - 1), leaf()});
    }
  }

  expression uniform() {
    return chance(25) ? n()
                      : one_of({small(), size_, group_, recent(), expression{op::input, type::i32, 0, {number(0)}}});
  }

  expression condition() {
    const op relation = one_of({op::less, op::less, op::less_equal, op::equal, op::unequal});
    switch (between(0, 8)) {
    case 0:
      return apply(op::equal, {chance(50) ? rank_ : id_, number(between(0, 1))});
    case 1:
      return apply(relation, {uniform(), uniform()});
    case 2:
      return apply(op::equal, {apply(op::bit_and, {rank_, recent()}), number(0)});
    case 3:
      return apply(one_of({op::both, op::either}), {condition(), condition()});
    case 4:
      return apply(relation, {any(1), leaf()});
    case 5:
      return apply(op::less, {apply(op::add, {rank_, recent()}), size_});
    default:
      return apply(relation, {chance(70) ? rank_ : id_, chance(50) ? recent() : uniform()});
    }
  }

  /// An element that no other work-item's `owned` gives.
  expression owned(const expression &self, const expression &count) {
    switch (chance(daring_ / 2) ? between(0, 5) : layout_) {
    case 0:
      return apply(op::add, {apply(op::multiply, {self, number(2)}), apply(op::bit_and, {leaf(), number(1)})});
    case 1:
      return apply(op::subtract, {apply(op::subtract, {count, number(1)}), self});
    case 2:
      return apply(op::add, {self, apply(op::multiply, {recent(), count})});
    default:
      return self;
    }
  }

  expression wrapping(const expression &index) {
    if (chance(50))
      return cast(one_of({type::u8, type::i8}), apply(op::multiply, {index, number(one_of({16, 32, 64, 128, 65}))}));
    const expression factor = number(one_of<std::int64_t>({0x40000000, 0x80000000, 0x55555556, 0xffffffff}), type::u32);
    const expression product = apply(op::multiply, {cast(type::u32, index), factor});
    return chance(50) ? product : apply(op::shift_right, {product, number(between(28, 30))});
  }

  expression index_into(array target) {
    if (target == array::own)
      return chance(70) ? apply(op::bit_and, {leaf(), number(3)}) : any(between(0, 1));
    const expression count = target == array::shared ? size_ : total_;
    expression index = owned(target == array::shared || chance(daring_ / 4) ? rank_ : id_, count);
    if (!chance(daring_))
      return index;
    switch (between(0, 7)) {
    case 0:
      return apply(op::remainder, {apply(op::add, {index, leaf()}), count});
    case 1:
      return apply(op::bit_xor, {index, recent()});
    case 2:
      return wrapping(index);
    case 3:
      return any(2);
    case 4:
      return apply(one_of({op::divide, op::multiply, op::bit_or, op::shift_right}), {index, small()});
    case 5:
      return apply(op::add, {apply(op::multiply, {index, leaf()}), leaf()});
    default:
      return apply(one_of({op::add, op::add, op::subtract}), {index, chance(60) ? recent() : leaf()});
    }
  }

  statement access(action what) {
    statement made{what};
    made.target = chance(70) ? favourite_ : one_of({array::a, array::b, array::global, array::shared, array::own});
    if (what == action::atomic && made.target == array::own)
      made.target = array::b;
    made.operands = {what == action::atomic && chance(60) ? leaf() : index_into(made.target), any(between(0, 1))};
    made.is_group_scoped = chance(25);
    if ((what == action::store || what == action::load) && chance(daring_ / 2))
      made.width = one_of({1, 2, 8});
    return made;
  }

  statement loop(int depth) {
    const expression counter = new_variable();
    const auto step = [&](op what, expression by) { return apply(what, {counter, std::move(by)}); };
    statement made{action::loop, {}, static_cast<int>(counter.value)};
    switch (between(0, 6)) {
    case 0:
      made.operands = {number(1), step(op::less, size_),
                       step(one_of({op::multiply, op::multiply, op::shift_left}), number(2))};
      break;
    case 1:
      made.operands = {apply(op::divide, {size_, number(2)}), apply(op::less, {number(0), counter}),
                       step(op::shift_right, number(1))};
      break;
    case 2:
      made.operands = {rank_, step(op::less, number(made_.shared_length + chance(15))), step(op::add, size_)};
      break;
    case 3:
      made.operands = {id_, step(op::less, apply(op::add, {total_, leaf()})),
                       step(op::add, chance(80) ? total_ : size_)};
      break;
    case 4:
      made.operands = {small(), step(op::unequal, number(0)), step(op::subtract, number(1))};
      break;
    default:
      made.operands = {number(between(0, 1)), step(one_of({op::less, op::less_equal}), chance(75) ? uniform() : leaf()),
                       step(op::add, number(one_of({1, 1, 1, 2})))};
    }
    if (const int chosen = between(1, 2);
        chance(12)) { // the test or the step reaches the counter only through a choice
      for (expression &operand : made.operands[chosen].operands)
        if (operand.what == op::variable && operand.value == counter.value)
          operand = chance(60) ? apply(one_of({op::minimum, op::maximum}), {counter, leaf()})
                               : apply(op::select, {condition(), counter, apply(op::add, {counter, small()})});
      made.operands[chosen] =
          apply(made.operands[chosen].what, made.operands[chosen].operands); // its type may be another now
    }
    live_.push_back(counter);
    ++loops_;
    made.body = block(depth + 1);
    --loops_;
    if (chance(75))
      std::erase_if(live_, [&](const expression &each) { return each.value == counter.value; });
    return made;
  }

  statement assignment() {
    if (changing_.empty() || chance(40)) {
      changing_.push_back(new_variable());
      live_.push_back(changing_.back());
    }
    const expression variable = changing_.back();
    statement made = chance(25) ? access(action::fetch) : statement{action::assign};
    if (made.what == action::assign)
      made.operands = {chance(50) ? any(2)
                                  : apply(one_of({op::add, op::add, op::bit_xor, op::multiply}), {variable, leaf()})};
    made.variable = static_cast<int>(variable.value);
    return made;
  }

  statement barrier() {
    if (!launch_.is_opencl && chance(launch_.items[0] > 32 ? 50 : 8) && is_converged_)
      return {action::warp_barrier};
    return {.what = action::barrier, .fences = launch_.is_opencl ? one_of({1, 1, 2, 3, 3, 3, 0}) : 3};
  }

  std::vector<statement> block(int depth) {
    const bool was_converged = std::exchange(is_converged_, false);
    std::vector<statement> made;
    for (int count = one_of({1, 1, 2, depth == 1 ? 3 : 1}); count > 0; --count)
      append(made, depth);
    is_converged_ = was_converged && !has_return_;
    return made;
  }

  void append(std::vector<statement> &body, int depth) {
    const int roll = between(depth < 2 || chance(30) ? 0 : 34, 99);
    if (roll < 18) {
      body.push_back(loop(depth));
    } else if (roll < 34) {
      statement made{action::branch, {condition()}};
      ++branches_;
      made.body = block(depth + 1);
      if (chance(25))
        made.otherwise = block(depth + 1);
      --branches_;
      body.push_back(std::move(made));
    } else if (roll < 39) {
      const action jump = loops_ > 0 ? one_of({action::leave, action::next, action::finish}) : action::finish;
      has_return_ |= jump == action::finish;
      is_converged_ &= !has_return_;
      body.push_back({.what = action::branch, .operands = {condition()}, .body = {{jump}}});
    } else {
      body.push_back(roll < 49 ? assignment()
                               : access(roll < 56   ? action::atomic
                                        : roll < 74 ? action::load
                                                    : action::store));
      if (roll >= 56 && chance(40))
        body.push_back(access(chance(50) ? action::load : action::store));
    }
    if (chance(branches_ > 0 ? 5 : 35))
      body.push_back(barrier());
  }

  const setting &launch_;
  kernel made_;
  int daring_ = 0; ///< how often, in percent, an index strays from a safe one
  int layout_ = 0;
  array favourite_ = array::a;
  expression rank_, size_, group_, id_, total_;
  std::vector<expression> live_, changing_;
  int loops_ = 0;
  int branches_ = 0;
  bool has_return_ = false;
  bool is_converged_ = true;
};

} // namespace

setting random_setting(std::uint64_t seed) {
  dice roll(~seed);
  setting made{.is_opencl = seed % 2 == 1, .is_symbolic = roll.chance(12)};
  made.items[0] = made.is_symbolic ? roll.between(3, 5) : roll.one_of({2, 3, 4, 4, 5, 6, 8, 8, 34});
  made.groups[0] = roll.one_of({1, 2, 2, 3});
  if (!made.is_symbolic && made.items[0] < 5 && roll.chance(40)) {
    made.items[1] = roll.between(2, 3);
    made.groups[1] = roll.between(1, 2);
  }
  return made;
}

kernel random_kernel(const setting &launch, std::uint64_t seed) { return generator(launch, seed).make(); }

} // namespace soundness
