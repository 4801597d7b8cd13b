// What is known about one launch of a kernel. Whatever is left out may be anything.
#pragma once

#include "report/finding.hpp"

#include <array>
#include <cstdint>
#include <limits>
#include <optional>
#include <string>
#include <vector>

namespace sheath::verify {

/// An expression over mathematical integers: nothing wraps unless a `wrap_` node says so. Truth is 1, falsehood 0.
struct expression {
  enum class kind {
    constant, ///< `value`
    unknown,  ///< `launch::unknowns[value]`
    add,
    subtract,
    multiply,
    divide,    ///< rounds towards zero, as in C
    remainder, ///< has the sign of the dividend, as in C
    minimum,
    maximum,
    less,
    less_equal,
    equal,
    both,
    either,
    negation,
    select,        ///< condition, value if true, value if false
    wrap_signed,   ///< the operand converted to a signed integer of `value` bits
    wrap_unsigned, ///< the operand converted to an unsigned integer of `value` bits
  };

  kind what = kind::constant;
  std::int64_t value = 0;
  std::vector<expression> operands{};

  bool operator==(const expression &) const = default;
};

/// An integer that has one value throughout a launch.
struct unknown {
  std::string name{}; ///< as the user would write it
  std::int64_t lowest = std::numeric_limits<std::int64_t>::min();
  std::int64_t highest = std::numeric_limits<std::int64_t>::max();
  /// The program may be unable to give it every value in its range. A fault that needs a particular value of such an
  /// unknown is reported as undecided, not as violated.
  bool is_approximate = false;

  bool operator==(const unknown &) const = default;
};

/// An allocation. Different objects never overlap, or are assumed not to.
struct object {
  std::string name{};
  std::optional<expression> bytes{};
  bool is_assumed_separate = false; ///< as what a caller passes is

  bool operator==(const object &) const = default;
};

/// What a witness may put in a buffer, from the most free to the least. A proof holds for any contents.
enum class filling {
  anything, ///< it is input, or nothing has written it
  zeros,
  computed, ///< by the program, which may never leave there what a fault needs
};

/// What is passed for one `ir::parameter`.
struct argument {
  /// An integer's value, which is converted to the parameter's type; the bits of a floating-point number; a pointer's
  /// byte offset into `object`; or, for a pointer to local memory, the number of bytes that it points to.
  std::optional<expression> value{};
  /// For a pointer, an index into `launch::objects`. Without one it is assumed to overlap no other argument.
  std::optional<unsigned> object{};
  bool is_null = false;
  /// For a struct that is passed by value, its numbers and pointers.
  std::vector<argument> members{};
  std::uint32_t member_offset = 0, member_size = 0; ///< in bytes, where this is one of those
  bool may_be_null = false;                         ///< in place of pointing into `object`
  filling holds = filling::anything;                ///< for a pointer

  bool operator==(const argument &) const = default;
};

using extents = std::array<std::optional<expression>, 3>; ///< axis 0 is the fastest

struct launch {
  report::location where{};
  extents groups{};
  extents items{};                          ///< in one group
  std::optional<expression> shared_bytes{}; ///< CUDA's dynamic shared memory
  std::vector<argument> arguments{};        ///< one for each parameter, or none at all
  std::vector<object> objects{};
  std::vector<unknown> unknowns{};
  std::vector<expression> constraints{}; ///< each is true whenever the launch happens
  std::vector<std::string> assumes{};    ///< what some of those rest on, in source terms
  /// The preconditions on memory that the host program is proved to meet, as indices of the kernel's file's clauses.
  std::vector<unsigned> established{};

  bool operator==(const launch &) const = default;
};

} // namespace sheath::verify
