// Ranges and ids. Each holds its extents in order, and an `nd_range` its global range, its local range and its offset.
#include "host/interpret/sycl_types.hpp"

namespace sheath::host {
namespace {

constexpr std::int64_t word = 8;

bool is_index(clang::QualType type) { return sycl_class(type) == "range" || sycl_class(type) == "id"; }

std::optional<op> operation_of(const clang::FunctionDecl &function) {
  constexpr std::pair<clang::OverloadedOperatorKind, op> operations[] = {{clang::OO_Plus, op::add},
                                                                         {clang::OO_Minus, op::subtract},
                                                                         {clang::OO_Star, op::multiply},
                                                                         {clang::OO_Slash, op::divide}};
  for (const auto &[spelling, operation] : operations)
    if (function.getOverloadedOperator() == spelling)
      return operation;
  return std::nullopt;
}

} // namespace

/// Fastest first.
std::array<const term *, 3> interpreter::extents_at(const pointer &range, int dimensions) {
  std::array<const term *, 3> extents{};
  for (int axis = 0; axis < 3; ++axis)
    extents[axis] = axis < dimensions
                        ? peek(moved(range, word * (dimensions - 1 - axis)), context().getSizeType()).number
                        : terms_.constant(1, {64, false});
  return extents;
}

/// As a size.
const term *interpreter::product_at(const pointer &range, int dimensions) {
  const term *product = terms_.constant(1);
  for (const term *extent : extents_at(range, dimensions))
    product = terms_.apply(op::multiply, product, as_size(extent));
  return product;
}

/// Either operand may be a number.
value interpreter::combine_ranges(const invocation &call, op operation) {
  const clang::QualType size_type = context().getSizeType();
  for (std::int64_t at = 0; at < word * dimensions_of(call.callee->getReturnType()); at += word) {
    const auto operand = [&](std::size_t index) {
      return is_index(call.type_of(index)) ? peek(moved(call.address(index), at), size_type).number
                                           : converted(number_argument(call, index), size_type, call.node).number;
    };
    poke(moved(call.result, at), word, {terms_.apply(operation, operand(0), operand(1))});
  }
  return {.address = call.result};
}

std::optional<value> interpreter::call_sycl_range(const invocation &call) {
  const auto *method = llvm::dyn_cast<clang::CXXMethodDecl>(call.callee);
  const bool constructs = llvm::isa<clang::CXXConstructorDecl>(call.callee);
  const clang::QualType own =
      method != nullptr && call.self ? method->getFunctionObjectParameterType() : clang::QualType();
  const llvm::StringRef owner = sycl_class(own), name = call.name();
  const clang::QualType size_type = context().getSizeType();
  const auto range_bytes = [&] { return terms_.constant(word * dimensions_of(own)); };
  const auto is_operand = [&](std::size_t index) {
    return is_index(call.type_of(index)) || call.type_of(index)->isIntegerType();
  };

  if (constructs && is_index(own) && llvm::all_of(call.arguments, [](const value &each) { return each.number; })) {
    for (std::size_t index = 0; std::cmp_less(index, dimensions_of(own)); ++index)
      poke(moved(*call.self, word * static_cast<std::int64_t>(index)), word,
           converted(call.arguments.empty() ? value{terms_.constant(0)} : call.arguments[index], size_type, call.node));
  } else if (constructs && is_index(own) && call.arguments.size() == 1 && is_index(call.type_of(0))) {
    copy_bytes({*call.self, range_bytes()}, {call.address(0), range_bytes()});
  } else if (constructs && owner == "nd_range" && call.arguments.size() >= 2) {
    copy_bytes({*call.self, range_bytes()}, {call.address(0), range_bytes()});
    copy_bytes({moved(*call.self, range_bytes()), range_bytes()}, {call.address(1), range_bytes()});
    const pointer offset = moved(*call.self, 2 * word * dimensions_of(own));
    for (std::int64_t at = 0; at < word * dimensions_of(own); at += word)
      poke(moved(offset, at), word,
           call.arguments.size() == 2 ? value{terms_.constant(0, {64, false})}
                                      : peek(moved(call.address(2), at), size_type));
  } else if (owner == "nd_range" && (name == "get_global_range" || name == "get_local_range")) {
    copy_bytes({call.result, range_bytes()},
               {name == "get_local_range" ? moved(*call.self, range_bytes()) : *call.self, range_bytes()});
    return value{.address = call.result};
  } else if (owner == "range" && name == "size") {
    return converted({product_at(*call.self, dimensions_of(own))}, size_type, call.node);
  } else if (owner == "index" && (name == "get" || call.callee->getOverloadedOperator() == clang::OO_Subscript)) {
    const pointer extent = element(*call.self, call.arguments[0].number, size_type);
    return call.callee->getReturnType()->isReferenceType() ? value{.address = extent} : peek(extent, size_type);
  } else if (const auto operation = operation_of(*call.callee); operation && !call.self && call.arguments.size() == 2 &&
                                                                is_index(call.callee->getReturnType()) &&
                                                                is_operand(0) && is_operand(1)) {
    return combine_ranges(call, *operation);
  } else {
    return std::nullopt;
  }
  return value{.address = call.self};
}

} // namespace sheath::host
