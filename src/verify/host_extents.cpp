#include "verify/host_extents.hpp"

#include "host/kernels.hpp"
#include "ir/kernel.hpp"

#include <set>

namespace sheath::verify {
namespace {

using host::term;

struct factors {
  std::int64_t constant = 1;
  std::multiset<const term *> others{};

  void add(const term *number) {
    if (const auto value = host::constant_of(number); value && !__builtin_mul_overflow(constant, *value, &constant))
      return;
    if (number->kind == host::op::multiply ||
        (number->kind == host::op::convert && number->operands[0]->type.bits == 64))
      for (const term *each : number->operands)
        add(each);
    else if (number->kind == host::op::convert && number->type.bits == 64) // to either sign, it has the same bits
      others.insert(number->operands[0]);
    else
      others.insert(number);
  }

  bool operator==(const factors &) const = default;
};

/// The arguments of a launch, by the number of their parameter.
llvm::DenseMap<unsigned, const host::argument *> arguments_of(const host::kernel_launch &given,
                                                              const ir::kernel &kernel) {
  llvm::DenseMap<unsigned, const host::argument *> found;
  for (const host::argument &each : given.arguments)
    if (const auto index = host::parameter_for(kernel, given, each))
      found[*index] = &each;
  return found;
}

} // namespace

std::optional<launch> within_extents(const launch &facts, const host::kernel_launch &given, const ir::kernel &kernel) {
  const auto arguments = arguments_of(given, kernel);
  launch narrow = facts;
  for (const auto [index, parameter] : llvm::enumerate(kernel.parameters)) {
    const host::argument *passed = arguments.lookup(index);
    const auto is_known = [&](unsigned each) {
      return arguments.contains(each) && arguments.at(each)->number != nullptr;
    };
    if (parameter.kind != abi::argument_kind::pointer || parameter.extent.empty() || passed == nullptr ||
        !facts.arguments[index].object || !facts.objects[*facts.arguments[index].object].bytes ||
        !llvm::all_of(parameter.extent, is_known))
      continue;
    factors own{parameter.element_size}, whole;
    expression bytes{.value = parameter.element_size};
    for (const unsigned each : parameter.extent) {
      own.add(arguments.at(each)->number);
      bytes = {expression::kind::multiply, 0, {bytes, *facts.arguments[each].value}};
    }
    whole.add(passed->address.only()->extent);
    if (own == whole && host::constant_of(passed->address.only()->offset) == 0)
      continue;
    narrow.arguments[index].value = expression{};
    narrow.arguments[index].object = narrow.objects.size();
    narrow.objects.push_back({parameter.name, std::move(bytes)});
  }
  return narrow == facts ? std::nullopt : std::optional(std::move(narrow));
}

} // namespace sheath::verify
